package dev.drain.autoconfigure;

import java.time.Duration;
import java.util.Objects;
import java.util.function.Function;

import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.support.AbstractApplicationContext;
import org.springframework.context.support.DefaultLifecycleProcessor;

import dev.drain.internal.lifecycle.DrainLifecycleProcessor;
import dev.drain.internal.policy.Budget;
import dev.drain.internal.policy.Internals;
import dev.drain.internal.policy.Observer;
import dev.drain.internal.policy.Progress;
import dev.drain.internal.policy.Resource;
import dev.drain.internal.policy.Settings;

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
	public void resourceAdded(Resource resource) {
		if (!resource.configuredWait().isZero()) {
			fit();
		}
	}

	void fit() {
		Duration waits = ownProcessorsPhase();
		for (Resource resource : this.progress.resources()) {
			if (!this.progress.settings().ignores(resource)) {
				waits = waits.plus(Budget.min(resource.configuredWait(), Budget.FOR_EVER));
			}
		}
		this.progress.update(this.settingsToFit.apply(waits));
	}

	private Duration ownProcessorsPhase() {
		Object processor = this.beanFactory.getSingleton(AbstractApplicationContext.LIFECYCLE_PROCESSOR_BEAN_NAME);
		Long millis = (processor instanceof DefaultLifecycleProcessor
				&& !(processor instanceof DrainLifecycleProcessor))
						? Internals.field(processor, "timeoutPerShutdownPhase", Long.class) : null;
		return Duration.ofMillis(Objects.requireNonNullElse(millis, 0L));
	}

}
