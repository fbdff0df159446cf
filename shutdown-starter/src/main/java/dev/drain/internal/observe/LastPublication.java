package dev.drain.internal.observe;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;

import org.jspecify.annotations.Nullable;

import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.ApplicationEventMulticaster;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.support.AbstractApplicationContext;

import dev.drain.internal.engine.Deadlines;
import dev.drain.internal.engine.Observer;
import dev.drain.internal.engine.Waits;
import dev.drain.internal.support.Durations;

/**
 * Keeps the meter registries open through the drain. Spring Boot closes them on the
 * closed event, so a push registry would publish for the last time before the drain has
 * begun.
 */
public final class LastPublication implements Observer, SmartInitializingSingleton, DisposableBean {

	private static final Duration LONGEST_PUSH = Duration.ofSeconds(2);

	public static final String PUSHGATEWAY = "prometheusPushGatewayManager";

	private static final String CLOSER = "meterRegistryCloser";

	private final ConfigurableApplicationContext context;

	private final AtomicReference<@Nullable ApplicationListener<ContextClosedEvent>> closer = new AtomicReference<>();

	private final Waits waits;

	private final Deadlines deadlines;

	public LastPublication(ConfigurableApplicationContext context, Waits waits, Deadlines deadlines) {
		this.waits = waits;
		this.deadlines = deadlines;
		this.context = context;
	}

	@Override
	@SuppressWarnings("unchecked")
	public void afterSingletonsInstantiated() {
		if (this.context.containsLocalBean(CLOSER)
				&& this.context.getBean(CLOSER) instanceof ApplicationListener<?> bean) {
			ApplicationEventMulticaster multicaster = this.context.getBean(
					AbstractApplicationContext.APPLICATION_EVENT_MULTICASTER_BEAN_NAME,
					ApplicationEventMulticaster.class);
			multicaster.removeApplicationListener(bean);
			multicaster.removeApplicationListenerBean(CLOSER);
			this.closer.set((ApplicationListener<ContextClosedEvent>) bean);
		}
	}

	@Override
	public void destroy() {
		flush();
	}

	@Override
	public void flush() {
		CompletableFuture<?> push = pushToAGateway();
		closeRegistries();
		// Plain Spring Boot makes no such push, so one that gets no answer must not spoil
		// the stop
		if (!push.isDone()) {
			this.waits.atMost(Durations.min(LONGEST_PUSH, this.deadlines.untilLimit(null).dividedBy(2)), push);
		}
	}

	private CompletableFuture<?> pushToAGateway() {
		Object manager = this.context.getBeanFactory().getSingleton(PUSHGATEWAY);
		boolean refused = "none".equalsIgnoreCase(this.context.getEnvironment()
			.getProperty("management.prometheus.metrics.export.pushgateway.shutdown-operation"));
		if (!(PushgatewayInternals.OPERATION.of(manager) instanceof Enum<?> operation)
				|| operation.name().equals("DELETE") || refused) {
			return CompletableFuture.allOf();
		}
		return CompletableFuture.runAsync(() -> PushgatewayInternals.POST.of(manager), LastPublication::runAsADaemon);
	}

	// After a plain close, it must not keep the JVM alive
	private static void runAsADaemon(Runnable action) {
		Thread thread = new Thread(action, "drain-push");
		thread.setDaemon(true);
		thread.start();
	}

	private void closeRegistries() {
		ApplicationListener<ContextClosedEvent> closer = this.closer.getAndSet(null);
		if (closer != null) {
			closer.onApplicationEvent(new ContextClosedEvent(this.context));
		}
	}

}
