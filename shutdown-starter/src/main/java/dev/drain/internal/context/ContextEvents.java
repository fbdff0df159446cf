package dev.drain.internal.context;

import org.springframework.boot.availability.AvailabilityChangeEvent;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.boot.context.event.ApplicationStartedEvent;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.ContextRefreshedEvent;
import org.springframework.context.event.SmartApplicationListener;
import org.springframework.core.PriorityOrdered;

import dev.drain.internal.waiting.ApplicationWork;

/**
 * Follows a context from its start-up to its close. It is the first listener, so the
 * delay leaves the application untouched.
 */
public final class ContextEvents implements SmartApplicationListener, PriorityOrdered {

	private final ConfigurableApplicationContext context;

	private final ApplicationWork work;

	private final Listener listener;

	private final Runnable afterBaseline;

	private volatile boolean ready;

	public ContextEvents(ConfigurableApplicationContext context, ApplicationWork work, Listener listener,
			Runnable afterBaseline) {
		this.context = context;
		this.work = work;
		this.listener = listener;
		this.afterBaseline = afterBaseline;
	}

	@Override
	public boolean supportsEventType(Class<? extends ApplicationEvent> type) {
		return type == ContextRefreshedEvent.class || type == ApplicationStartedEvent.class
				|| type == ApplicationReadyEvent.class || type == AvailabilityChangeEvent.class
				|| type == ContextClosedEvent.class;
	}

	@Override
	public void onApplicationEvent(ApplicationEvent event) {
		// The events of child contexts come here too
		if (event instanceof ContextClosedEvent && event.getSource() == this.context) {
			this.listener.onClosed(this.ready);
		}
		else if (event instanceof ApplicationStartedEvent started && started.getApplicationContext() == this.context) {
			this.listener.onStarted();
			this.work.threads().code().addMainAndSources(started.getSpringApplication());
		}
		else if (isReady(event)) {
			this.ready = true;
			this.listener.onReady();
		}
		// Spring Boot's last event follows the listeners for ready, which start many a
		// loop
		if (this.ready && event.getSource() == this.context && !this.context.isClosed() && this.work.onReady()) {
			this.afterBaseline.run();
		}
	}

	private boolean isReady(ApplicationEvent event) {
		if (event instanceof ApplicationReadyEvent readyEvent) {
			return readyEvent.getApplicationContext() == this.context;
		}
		// Without SpringApplication, nothing follows the refresh
		return event.getSource() == this.context && !this.context.containsLocalBean("springApplicationArguments");
	}

	@Override
	public boolean supportsAsyncExecution() {
		return false;
	}

	@Override
	public int getOrder() {
		return HIGHEST_PRECEDENCE;
	}

	/**
	 * Is told of the context's own events.
	 */
	public interface Listener {

		/**
		 * The beans have been created, and the runners are next.
		 */
		default void onStarted() {
		}

		default void onReady() {
		}

		void onClosed(boolean wasReady);

	}

}
