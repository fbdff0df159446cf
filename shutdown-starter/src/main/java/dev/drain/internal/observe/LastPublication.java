package dev.drain.internal.observe;

import java.util.concurrent.atomic.AtomicReference;

import org.jspecify.annotations.Nullable;

import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.ApplicationEventMulticaster;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.support.AbstractApplicationContext;

import dev.drain.internal.engine.Observer;

/**
 * Keeps the meter registries open through the drain. Spring Boot closes them on the
 * closed event, so a push registry would publish for the last time before the drain has
 * begun.
 */
public final class LastPublication implements Observer, SmartInitializingSingleton, DisposableBean {

	private static final String CLOSER = "meterRegistryCloser";

	private final ConfigurableApplicationContext context;

	private final AtomicReference<@Nullable ApplicationListener<ContextClosedEvent>> closer = new AtomicReference<>();

	public LastPublication(ConfigurableApplicationContext context) {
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
		ApplicationListener<ContextClosedEvent> closer = this.closer.getAndSet(null);
		if (closer != null) {
			closer.onApplicationEvent(new ContextClosedEvent(this.context));
		}
	}

}
