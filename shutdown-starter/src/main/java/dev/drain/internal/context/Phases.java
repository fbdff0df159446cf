package dev.drain.internal.context;

import org.springframework.context.SmartLifecycle;
import org.springframework.scheduling.concurrent.ExecutorConfigurationSupport;

/**
 * The places of the groups among Spring's phases.
 */
public final class Phases {

	// Spring Boot's constants for these two moved between 3.5 and 4
	public static final int WEB_SERVER_DRAIN = SmartLifecycle.DEFAULT_PHASE - 1024;

	static final int WEB_SERVER_STOP = SmartLifecycle.DEFAULT_PHASE - 2048;

	/**
	 * Ahead of Spring Boot's own drain, which drops the requests that wait for a thread.
	 */
	static final int WEB = WEB_SERVER_DRAIN + 1;

	/**
	 * Ahead of the executors, in whose phase Spring stops the beans that use them.
	 */
	static final int WORKERS = ExecutorConfigurationSupport.DEFAULT_PHASE + 1;

	private Phases() {
	}

}
