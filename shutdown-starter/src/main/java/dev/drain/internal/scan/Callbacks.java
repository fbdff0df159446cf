package dev.drain.internal.scan;

/**
 * Knows which beans have stop or destroy callbacks, and which of those have run.
 */
public interface Callbacks {

	boolean isPending(String beanName);

	boolean hasRun(String beanName);

}
