package dev.drain.internal.engine;

/**
 * How a drain, or one of its groups, went. From best to worst.
 */
public enum Outcome {

	FINISHED, UNSURE, FAILED

}
