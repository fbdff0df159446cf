package dev.drain.internal.workers;

import java.util.Collection;
import java.util.List;
import java.util.Map;

import org.jspecify.annotations.Nullable;

import org.springframework.scheduling.annotation.ScheduledAnnotationBeanPostProcessor;
import org.springframework.scheduling.config.OneTimeTask;
import org.springframework.scheduling.config.ScheduledTask;

import dev.drain.internal.policy.Backlog;
import dev.drain.internal.policy.Internals;
import dev.drain.internal.policy.Periodic;
import dev.drain.internal.policy.Resource;

/**
 * The {@code @Scheduled} methods. One that returns a publisher only subscribes on its
 * scheduler, so its runs show nowhere else, and Spring cancels them as it destroys their
 * bean.
 */
final class ScheduledMethods extends ExecutorResource implements Periodic {

	private final ScheduledAnnotationBeanPostProcessor processor;

	private ScheduledMethods(ScheduledAnnotationBeanPostProcessor processor) {
		super("scheduledMethods");
		this.processor = processor;
	}

	static @Nullable Resource adapt(String name, Object bean) {
		return (bean instanceof ScheduledAnnotationBeanPostProcessor processor) ? new ScheduledMethods(processor)
				: null;
	}

	// Those on a scheduler that ends with web have gone by then
	@Override
	public boolean keepsFiring() {
		return true;
	}

	@Override
	public void endPeriodicTasks() {
		for (ScheduledTask task : this.processor.getScheduledTasks()) {
			if (!(task.getTask() instanceof OneTimeTask)) {
				task.cancel(false);
			}
		}
	}

	@Override
	public boolean isBusy() {
		return remaining() > 0;
	}

	@Override
	public int remaining() {
		Map<?, ?> byBean = Internals.field(this.processor, "reactiveSubscriptions", Map.class);
		Object lock = Internals.field(this.processor, "scheduledTasks", Object.class);
		if (byBean == null || lock == null) {
			return 0;
		}
		int running = 0;
		synchronized (lock) {
			for (Object runs : byBean.values()) {
				running += ((Collection<?>) runs).size();
			}
		}
		return running;
	}

	@Override
	public Backlog backlog() {
		int running = remaining();
		return backlog(running, "has " + running + " running whose publisher has not completed", List.of());
	}

}
