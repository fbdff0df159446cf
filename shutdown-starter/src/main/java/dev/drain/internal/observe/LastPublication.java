package dev.drain.internal.observe;

import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;

import org.jspecify.annotations.Nullable;

import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.ApplicationEventMulticaster;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.support.AbstractApplicationContext;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

import dev.drain.internal.engine.Observer;

/**
 * Keeps the meter registries open through the drain. Spring Boot closes them on the
 * closed event, so a push registry would publish for the last time before the drain has
 * begun.
 */
public final class LastPublication implements Observer, SmartInitializingSingleton, DisposableBean {

	public static final String PUSHGATEWAY = "prometheusPushGatewayManager";

	private static final String CLOSER = "meterRegistryCloser";

	private final ConfigurableApplicationContext context;

	private final AtomicReference<@Nullable ApplicationListener<ContextClosedEvent>> closer = new AtomicReference<>();

	public LastPublication(ConfigurableApplicationContext context) {
		this.context = context;
	}

	/**
	 * Have a Pushgateway get the meters once more as its manager is destroyed, unless the
	 * user has chosen what it does then.
	 * @param environment the environment, whose properties have not been bound yet
	 */
	public static void pushAtShutdownByDefault(ConfigurableEnvironment environment) {
		environment.getPropertySources()
			.addLast(new MapPropertySource("drainDefaults",
					Map.of("management.prometheus.metrics.export.pushgateway.shutdown-operation", "post")));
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
		closeRegistries();
	}

	// The process halts, so nothing more is destroyed
	@Override
	public void flush() {
		Object manager = this.context.getBeanFactory().getSingleton(PUSHGATEWAY);
		if (manager != null) {
			ReflectionUtils.invokeMethod(ClassUtils.getMethod(manager.getClass(), "shutdown"), manager);
		}
		closeRegistries();
	}

	private void closeRegistries() {
		ApplicationListener<ContextClosedEvent> closer = this.closer.getAndSet(null);
		if (closer != null) {
			closer.onApplicationEvent(new ContextClosedEvent(this.context));
		}
	}

}
