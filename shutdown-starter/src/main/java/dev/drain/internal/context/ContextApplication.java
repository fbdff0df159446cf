package dev.drain.internal.context;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;

import org.jspecify.annotations.Nullable;

import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.availability.AvailabilityChangeEvent;
import org.springframework.boot.builder.ParentContextCloserApplicationListener;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.boot.context.event.ApplicationStartedEvent;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.ContextRefreshedEvent;
import org.springframework.context.event.SmartApplicationListener;
import org.springframework.core.PriorityOrdered;

import dev.drain.internal.engine.Application;
import dev.drain.internal.engine.Internals;
import dev.drain.internal.engine.ShutdownPolicy;
import dev.drain.internal.support.Stacks;
import dev.drain.internal.waiting.ApplicationWork;

/**
 * An application context as the policy sees it, and the events that the policy must be
 * notified of. It is the first listener, so the delay leaves the application untouched.
 */
public final class ContextApplication
		implements Application, SmartApplicationListener, PriorityOrdered, DisposableBean {

	private final ConfigurableApplicationContext context;

	private final ShutdownPolicy policy;

	private final DrainCoordinator coordinator;

	private final ApplicationWork work;

	private final Runnable whenReady;

	private final Runnable afterContextsClosed;

	private volatile @Nullable Thread startingThread = Thread.currentThread();

	private volatile boolean ready;

	private volatile boolean attached;

	public ContextApplication(ConfigurableApplicationContext context, ShutdownPolicy policy,
			DrainCoordinator coordinator, ApplicationWork work, Runnable whenReady) {
		this.whenReady = whenReady;
		this.context = context;
		this.policy = policy;
		this.coordinator = coordinator;
		this.work = work;

		this.afterContextsClosed = policy::onContextsClosed;
	}

	/**
	 * Have Spring Boot's shutdown hook tell the policy when it has closed the contexts.
	 */
	public void attachToShutdownHook() {
		try {
			SpringApplication.getShutdownHandlers().add(this.afterContextsClosed);
			this.attached = true;
		}
		catch (IllegalStateException ex) {
			// The hook runs already, and the watchdog has been armed
		}
	}

	@Override
	public void detach() {
		try {
			if (this.attached) {
				SpringApplication.getShutdownHandlers().remove(this.afterContextsClosed);
			}
		}
		catch (IllegalStateException ex) {
			// The JVM is exiting, so nothing is left behind
		}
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
			this.startingThread = null;
			this.coordinator.onClosed(this.ready);
		}
		else if (event instanceof ApplicationStartedEvent started && started.getApplicationContext() == this.context) {
			this.startingThread = null;
			this.work.threads().code().addMainAndSources(started.getSpringApplication());
		}
		else if (isReady(event)) {
			this.startingThread = null;
			this.ready = true;
			this.policy.onReady();

		}
		// Spring Boot's last event follows the listeners for ready, which start many a
		// loop
		if (this.ready && event.getSource() == this.context && !this.coordinator.hasBegun() && this.work.onReady()) {
			this.whenReady.run();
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

	@Override
	public void destroy() {
		if (!this.coordinator.hasBegun()) {
			// Start-up has failed
			this.startingThread = null;
			this.work.close();
			this.policy.release();
		}
	}

	@Override
	public String name() {
		return Objects.requireNonNullElse(this.context.getId(), "application");
	}

	@Override
	public void close() {
		this.context.close();
	}

	@Override
	public void closeParents() {
		ConfigurableApplicationContext child = this.context;
		for (ConfigurableApplicationContext parent : JvmOwnership.parentsClosedAtExit(this.context)) {
			if (!parent.isClosed()) {
				// It would wait for a child whose closing thread has hung
				parent.removeApplicationListener(new ChildCloser().of(child));
				this.coordinator.close(parent);
			}
			child = parent;
		}
	}

	@Override
	public boolean prepareForHooks() {
		if (JvmOwnership.parentsClosedAtExit(this.context)
			.stream()
			.anyMatch(ConfigurableApplicationContext::isActive)) {
			return false;
		}
		// In some versions a second close() interrupts this thread if it is waiting
		Internals.CLOSING_THREAD.set(this.context, null);
		return true;
	}

	@Override
	public boolean isAboutToExit() {
		return Stacks.isInside(Thread.currentThread(), SpringApplication.class.getName() + ".exit");
	}

	@Override
	public void resume() {
		this.coordinator.resume();
	}

	@Override
	public @Nullable Thread startingThread() {
		return this.startingThread;
	}

	@Override
	public String blame(Thread thread) {
		ConfigurableListableBeanFactory beanFactory = this.context.getBeanFactory();
		List<String> inCreation = Arrays.stream(beanFactory.getBeanDefinitionNames())
			.filter(beanFactory::isCurrentlyInCreation)
			.toList();
		if (!inCreation.isEmpty()) {
			return String.join(", ", inCreation);
		}
		return BeanFrames.innermost(beanFactory, thread).orElse(name());
	}

	/**
	 * Makes a listener that equals the one with which Spring Boot has a parent close its
	 * child.
	 */
	private static final class ChildCloser extends ParentContextCloserApplicationListener {

		ApplicationListener<?> of(ConfigurableApplicationContext child) {
			return createContextCloserListener(child);
		}

	}

}
