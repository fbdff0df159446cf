package dev.drain.internal.web;

import java.time.Duration;

import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.http.client.ReactorResourceFactory;

import dev.drain.DrainGroup;
import dev.drain.internal.policy.Internals;
import dev.drain.internal.policy.Observer;

/**
 * Spares Reactor Netty its two seconds of waiting for late tasks. Its event loops stop
 * last in a drain, when nothing is left to submit any. A period that the user has set
 * stands.
 */
public final class QuietPeriod implements Observer {

	private static final Duration STOCK = Duration.ofSeconds(2);

	private final ConfigurableApplicationContext context;

	public QuietPeriod(ConfigurableApplicationContext context) {
		this.context = context;
	}

	@Override
	public void groupEnded(DrainGroup group, Duration duration, boolean clean) {
		if (group != DrainGroup.WORKERS
				|| this.context.getEnvironment().containsProperty("spring.reactor.netty.shutdown-quiet-period")) {
			return;
		}
		for (ReactorResourceFactory resources : this.context.getBeansOfType(ReactorResourceFactory.class, false, false)
			.values()) {
			if (STOCK.equals(Internals.field(resources, "shutdownQuietPeriod", Duration.class))) {
				resources.setShutdownQuietPeriod(Duration.ZERO);
			}
		}
	}

}
