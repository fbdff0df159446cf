package dev.drain.autoconfigure;

import java.time.Duration;
import java.util.Objects;
import java.util.function.Function;

import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.support.AbstractApplicationContext;
import org.springframework.context.support.DefaultLifecycleProcessor;

import dev.drain.internal.context.DrainLifecycleProcessor;
import dev.drain.internal.engine.Internals;
import dev.drain.internal.engine.Member;
import dev.drain.internal.engine.Observer;
import dev.drain.internal.engine.Progress;
import dev.drain.internal.engine.Settings;
import dev.drain.internal.support.Durations;

/**
 * Grows the default timeout to fit the waits that are set in code, on lazy beans too.
 */
final class TimeoutGrowth implements Observer {

	private final ConfigurableListableBeanFactory beanFactory;

	private final Progress progress;

	private final Function<Duration, Settings> settingsToFit;

	TimeoutGrowth(ConfigurableListableBeanFactory beanFactory, Progress progress,
			Function<Duration, Settings> settingsToFit) {
		this.beanFactory = beanFactory;
		this.progress = progress;
		this.settingsToFit = settingsToFit;
	}

	@Override
	public void memberAdded(Member member) {
		if (!member.drainable().configuredDrainWait().isZero()) {
			fit();
		}
	}

	void fit() {
		Duration waits = ownProcessorsPhase();
		for (Member member : this.progress.awaitedMembers()) {
			waits = waits.plus(Durations.min(member.drainable().configuredDrainWait(), Durations.FOR_EVER));
		}
		this.progress.update(this.settingsToFit.apply(waits));
	}

	private Duration ownProcessorsPhase() {
		Object processor = this.beanFactory.getSingleton(AbstractApplicationContext.LIFECYCLE_PROCESSOR_BEAN_NAME);
		Long millis = (processor instanceof DefaultLifecycleProcessor
				&& !(processor instanceof DrainLifecycleProcessor)) ? Internals.PHASE_TIMEOUT.of(processor, Long.class)
						: null;
		return Duration.ofMillis(Objects.requireNonNullElse(millis, 0L));
	}

}
