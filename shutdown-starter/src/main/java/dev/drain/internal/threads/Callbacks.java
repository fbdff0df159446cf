package dev.drain.internal.threads;

/**
 * Knows which beans have stop or destroy callbacks, and which of those have run.
 */
public interface Callbacks {

	boolean isPending(String beanName);

	boolean hasRun(String beanName);

}
