package dev.drain.internal.library.discovery;

import java.time.Duration;
import java.time.Instant;

import org.jspecify.annotations.Nullable;

import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.core.Ordered;

import dev.drain.internal.adapter.AdapterSupport;

/**
 * Spring Cloud Alibaba's {@code NacosGracefulShutdownDelegate} sleeps on the closed
 * event, so that clients can learn of the deregistration. The delay has just served the
 * same purpose. So it replaces the default sleep, and counts toward one that is
 * configured.
 */
final class NacosWait implements ApplicationListener<ContextClosedEvent>, Ordered {

	private static final String PROPERTY = "spring.cloud.nacos.discovery.graceful-shutdown-wait-time";

	private static final int DEFAULT_MILLIS = 10_000;

	private final ApplicationContext context;

	private final AdapterSupport support;

	private volatile @Nullable Object properties;

	private volatile @Nullable Instant deregistered;

	NacosWait(ApplicationContext context, AdapterSupport support) {
		this.context = context;
		this.support = support;
	}

	void noteIfProperties(Object bean) {
		if (DiscoveryLibrary.NACOS_WAIT.of(bean) != null) {
			this.properties = bean;
		}
	}

	void noteDeregistration() {
		this.deregistered = this.support.now();
	}

	Duration configured() {
		Integer millis = DiscoveryLibrary.NACOS_WAIT.of(this.properties, Integer.class);
		return (millis != null && millis > 0
				&& (millis != DEFAULT_MILLIS || this.context.getEnvironment().containsProperty(PROPERTY)))
						? Duration.ofMillis(millis) : Duration.ZERO;
	}

	@Override
	public void onApplicationEvent(ContextClosedEvent event) {
		Object properties = this.properties;
		Instant deregistered = this.deregistered;
		if (properties != null && deregistered != null && event.getApplicationContext() == this.context) {
			Duration left = Duration.between(this.support.now(), deregistered.plus(configured()));
			DiscoveryLibrary.NACOS_WAIT.set(properties, (int) Math.max(left.toMillis(), 0));
		}
	}

	// After the delay, and just before the delegate
	@Override
	public int getOrder() {
		return LOWEST_PRECEDENCE - 1;
	}

	@Override
	public boolean supportsAsyncExecution() {
		return false;
	}

}
