package dev.drain.internal.context;

import java.time.Duration;
import java.util.List;

import org.jspecify.annotations.Nullable;

import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.event.ApplicationEventMulticaster;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.ContextRefreshedEvent;
import org.springframework.context.support.AbstractApplicationContext;

import dev.drain.DrainGroup;
import dev.drain.internal.engine.Observer;
import dev.drain.internal.engine.Outcome;

/**
 * The closed event of the management port's context, which reaches the application's
 * listeners too. That context stays open until the stores have closed, so they are told
 * where plain Spring Boot tells them, and not again.
 */
public final class ManagementContextEvent
		implements SmartLifecycle, ApplicationListener<ContextRefreshedEvent>, Observer {

	private static final String MULTICASTER = AbstractApplicationContext.APPLICATION_EVENT_MULTICASTER_BEAN_NAME;

	private final ConfigurableApplicationContext context;

	private volatile @Nullable ConfigurableApplicationContext management;

	public ManagementContextEvent(ConfigurableApplicationContext context) {
		this.context = context;
	}

	@Override
	public void onApplicationEvent(ContextRefreshedEvent event) {
		if (event.getApplicationContext() instanceof ConfigurableApplicationContext child
				&& child.getParent() == this.context && String.valueOf(child.getId()).endsWith(":management")) {
			this.management = child;
		}
	}

	@Override
	public int getPhase() {
		// Right after the phase in which plain Spring Boot closes that context
		return Phases.WEB_SERVER_DRAIN - 513;
	}

	@Override
	public boolean isRunning() {
		ConfigurableApplicationContext management = this.management;
		return management != null && management.isActive();
	}

	@Override
	public void start() {
	}

	@Override
	public void stop() {
		ConfigurableApplicationContext management = this.management;
		if (management != null && this.context.isClosed()) {
			// Spring Boot's hook would take the event at its word, and close that context
			// early
			List<ApplicationListener<?>> hooks = JvmOwnership.listenersOfShutdownHook(this.context);
			hooks.forEach(this.context::removeApplicationListener);
			try {
				this.context.publishEvent(new ContextClosedEvent(management));
			}
			finally {
				hooks.forEach(this.context::addApplicationListener);
			}
		}
	}

	@Override
	public void groupEnded(DrainGroup group, Duration duration, Outcome outcome) {
		if (group == DrainGroup.STORES && isRunning() && this.context.getBeanFactory()
			.getSingleton(MULTICASTER) instanceof ApplicationEventMulticaster multicaster) {
			// Their beans have been destroyed
			multicaster.removeAllListeners();
		}
	}

}
