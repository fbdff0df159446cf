package dev.drain.autoconfigure;

import java.time.Duration;
import java.util.Objects;
import java.util.function.Consumer;

import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.context.LifecycleAutoConfiguration;
import org.springframework.context.support.AbstractApplicationContext;
import org.springframework.context.support.DefaultLifecycleProcessor;

import dev.drain.internal.context.DrainLifecycleProcessor;
import dev.drain.internal.engine.Internals;
import dev.drain.internal.engine.Member;
import dev.drain.internal.engine.Members;
import dev.drain.internal.engine.Observer;
import dev.drain.internal.support.Durations;

/**
 * Grows the default timeout to fit the waits that are set in code, on lazy beans too.
 */
final class TimeoutGrowth implements Observer {

	private final ConfigurableListableBeanFactory beanFactory;

	private final Members members;

	private final Consumer<Duration> fitTo;

	TimeoutGrowth(ConfigurableListableBeanFactory beanFactory, Members members, Consumer<Duration> fitTo) {
		this.beanFactory = beanFactory;
		this.members = members;
		this.fitTo = fitTo;
	}

	@Override
	public void memberAdded(Member member) {
		if (!member.drainable().configuredDrainWait().isZero()) {
			fit();
		}
	}

	void fit() {
		Duration waits = ownProcessorsPhase();
		for (Member member : this.members.awaited()) {
			waits = waits.plus(Durations.min(member.drainable().configuredDrainWait(), Durations.FOR_EVER));
		}
		this.fitTo.accept(waits);
	}

	private Duration ownProcessorsPhase() {
		Object processor = this.beanFactory.getSingleton(AbstractApplicationContext.LIFECYCLE_PROCESSOR_BEAN_NAME);
		Long millis = (processor instanceof DefaultLifecycleProcessor && !(processor instanceof DrainLifecycleProcessor)
				&& !isSpringBoots()) ? Internals.PHASE_TIMEOUT.of(processor, Long.class) : null;
		return Duration.ofMillis(Objects.requireNonNullElse(millis, 0L));
	}

	// A dry run keeps that one
	private boolean isSpringBoots() {
		String name = AbstractApplicationContext.LIFECYCLE_PROCESSOR_BEAN_NAME;
		return !this.beanFactory.containsBeanDefinition(name) || LifecycleAutoConfiguration.class.getName()
			.equals(this.beanFactory.getBeanDefinition(name).getFactoryBeanName());
	}

}
