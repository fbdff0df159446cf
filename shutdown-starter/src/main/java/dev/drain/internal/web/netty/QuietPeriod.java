package dev.drain.internal.web.netty;

import java.time.Duration;
import java.util.Objects;
import java.util.function.BooleanSupplier;

import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.SmartLifecycle;
import org.springframework.http.client.ReactorResourceFactory;

import dev.drain.DrainGroup;
import dev.drain.internal.engine.Deadlines;
import dev.drain.internal.engine.Progress;
import dev.drain.internal.support.Durations;

/**
 * The two seconds that Reactor Netty waits as it stops, in which work that a handler has
 * set off can finish. They stay as they are, with two exceptions: they shrink to fit the
 * deadline, and where the event loops serve the management port to the end they pass
 * here, while the stores are open.
 */
public final class QuietPeriod implements SmartLifecycle {

	public static final Duration DEFAULT = Duration.ofSeconds(2);

	private final ConfigurableApplicationContext context;

	private final Deadlines deadlines;

	private final Progress progress;

	private final BooleanSupplier loopsStopLast;

	public QuietPeriod(ConfigurableApplicationContext context, Deadlines deadlines, Progress progress,
			BooleanSupplier loopsStopLast) {
		this.context = context;
		this.deadlines = deadlines;
		this.progress = progress;
		this.loopsStopLast = loopsStopLast;
	}

	@Override
	public int getPhase() {
		// Just ahead of the event loops
		return 1;
	}

	@Override
	public boolean isRunning() {
		return this.progress.hasBegun();
	}

	@Override
	public void start() {
	}

	@Override
	public void stop() {
		for (ReactorResourceFactory resources : this.context.getBeansOfType(ReactorResourceFactory.class, false, false)
			.values()) {
			Duration period = Objects.requireNonNullElse(NettyInternals.QUIET_PERIOD.of(resources, Duration.class),
					DEFAULT);
			if (this.loopsStopLast.getAsBoolean()) {
				sleep(fitted(period, DrainGroup.WORKERS));
				resources.setShutdownQuietPeriod(Duration.ZERO);
			}
			else if (fitted(period, DrainGroup.STORES).compareTo(period) < 0) {
				resources.setShutdownQuietPeriod(fitted(period, DrainGroup.STORES));
			}
		}
	}

	private Duration fitted(Duration period, DrainGroup group) {
		// A period that the user has raised is a wait for work, and is honoured
		return (this.deadlines.isProcessEnding() && period.compareTo(DEFAULT) <= 0) ? Durations
			.min(this.deadlines.fitAheadOfCallbacks(period), this.deadlines.untilLimit(group).dividedBy(2)) : period;
	}

	private static void sleep(Duration duration) {
		try {
			Thread.sleep(duration.toMillis());
		}
		catch (InterruptedException ex) {
			Thread.currentThread().interrupt();
		}
	}

}
