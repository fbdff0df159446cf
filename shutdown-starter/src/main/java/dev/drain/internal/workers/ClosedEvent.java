package dev.drain.internal.workers;

import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationContextAware;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.support.GenericApplicationContext;

/**
 * The closed event of one of Spring's schedulers, which ends its periodic tasks. A
 * scheduler heeds only its own context's, so it is given another context for as long as
 * the event is put off.
 */
final class ClosedEvent<S extends ApplicationContextAware & ApplicationListener<ContextClosedEvent>> {

	private final S scheduler;

	private final ApplicationContext context;

	ClosedEvent(S scheduler, ApplicationContext context) {
		this.scheduler = scheduler;
		this.context = context;
	}

	void putOff() {
		this.scheduler.setApplicationContext(new GenericApplicationContext(this.context));
	}

	void deliver() {
		this.scheduler.setApplicationContext(this.context);
		this.scheduler.onApplicationEvent(new ContextClosedEvent(this.context));
	}

}
