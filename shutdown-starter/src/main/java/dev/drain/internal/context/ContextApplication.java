package dev.drain.internal.context;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;

import org.jspecify.annotations.Nullable;

import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.builder.ParentContextCloserApplicationListener;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;

import dev.drain.internal.engine.Application;
import dev.drain.internal.engine.Internals;
import dev.drain.internal.engine.ShutdownPolicy;
import dev.drain.internal.support.Stacks;
import dev.drain.internal.waiting.ApplicationWork;

/**
 * An application context as the policy sees it, and the events that the policy must be
 * notified of.
 */
public final class ContextApplication implements Application, ContextEvents.Listener, DisposableBean {

	private final ConfigurableApplicationContext context;

	private final ShutdownPolicy policy;

	private final DrainCoordinator coordinator;

	private final ApplicationWork work;

	private final Runnable afterContextsClosed;

	private volatile @Nullable Thread startingThread = Thread.currentThread();

	private volatile boolean attached;

	public ContextApplication(ConfigurableApplicationContext context, ShutdownPolicy policy,
			DrainCoordinator coordinator, ApplicationWork work) {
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
	public void onStarted() {
		this.startingThread = null;
	}

	@Override
	public void onReady() {
		this.startingThread = null;
		this.policy.onReady();
	}

	@Override
	public void onClosed(boolean wasReady) {
		this.startingThread = null;
		this.coordinator.onClosed(wasReady);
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
