package dev.drain.internal.executors;

import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

import org.springframework.scheduling.Trigger;
import org.springframework.scheduling.annotation.ScheduledAnnotationBeanPostProcessor;
import org.springframework.scheduling.config.IntervalTask;
import org.springframework.scheduling.config.OneTimeTask;
import org.springframework.scheduling.config.ScheduledTask;
import org.springframework.scheduling.config.Task;
import org.springframework.scheduling.config.TriggerTask;
import org.springframework.scheduling.support.CronExpression;
import org.springframework.scheduling.support.CronTrigger;
import org.springframework.scheduling.support.PeriodicTrigger;

import dev.drain.DrainBacklog;
import dev.drain.DrainTurn;
import dev.drain.Drainable;
import dev.drain.internal.engine.Internals;
import dev.drain.internal.engine.Settings;
import dev.drain.internal.support.Poll;

/**
 * The {@code @Scheduled} methods. One that returns a publisher only subscribes on its
 * scheduler, so its runs show nowhere else, and Spring cancels them as it destroys their
 * bean.
 */
final class ScheduledMethods implements Drainable {

	private static final String NAME = "scheduledMethods";

	/**
	 * A method that runs at least this often may be serving requests, as a flush or a
	 * token refresh does.
	 */
	private static final Duration FREQUENT = Duration.ofMinutes(1);

	private final Supplier<Settings> settings;

	private final ScheduledAnnotationBeanPostProcessor processor;

	private volatile boolean ended;

	ScheduledMethods(ScheduledAnnotationBeanPostProcessor processor, Supplier<Settings> settings) {
		this.settings = settings;
		this.processor = processor;
	}

	@Override
	public String drainName(String beanName) {
		return NAME;
	}

	@Override
	public DrainTurn drainTurn() {
		return DrainTurn.ON_DEMAND;
	}

	/**
	 * End the infrequent methods. A run that began now might not fit the time that is
	 * left, and plain Spring Boot would not begin it.
	 */
	@Override
	public void onDrainStart() {
		for (ScheduledTask task : this.processor.getScheduledTasks()) {
			if (periodOf(task.getTask()).compareTo(FREQUENT) > 0) {
				task.cancel(false);
			}
		}
	}

	private static Duration periodOf(Task task) {
		Trigger trigger = (task instanceof TriggerTask triggered) ? triggered.getTrigger() : null;
		if (trigger instanceof PeriodicTrigger periodic) {
			return periodic.getPeriodDuration();
		}
		if (trigger instanceof CronTrigger cron) {
			CronExpression expression = CronExpression.parse(cron.getExpression());
			ZonedDateTime next = expression.next(ZonedDateTime.now(ZoneOffset.UTC));
			ZonedDateTime afterNext = (next != null) ? expression.next(next) : null;
			return (afterNext != null) ? Duration.between(next, afterNext) : Duration.ZERO;
		}
		return (task instanceof IntervalTask periodic) ? periodic.getIntervalDuration() : Duration.ZERO;
	}

	boolean keepsFiring() {
		return !this.ended && !this.processor.getScheduledTasks().isEmpty();
	}

	void endPeriodicTasks() {
		this.ended = true;
		for (ScheduledTask task : this.processor.getScheduledTasks()) {
			if (!(task.getTask() instanceof OneTimeTask)) {
				task.cancel(false);
			}
		}
	}

	@Override
	public boolean needsDraining(int left) {
		return !keepsFiring() && remaining() > 0;
	}

	@Override
	public void drain(Duration timeLeft) throws InterruptedException {
		Poll.whileTrue(() -> remaining() > 0);
	}

	@Override
	public int remaining() {
		Map<?, ?> byBean = Internals.REACTIVE_RUNS.of(this.processor, Map.class);
		Object lock = Internals.SCHEDULED_TASKS.of(this.processor);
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
	public DrainBacklog drainBacklog() {
		int running = remaining();
		return new DrainBacklog(running, "has " + running + " running whose publisher has not completed", List.of(),
				"Set " + this.settings.get().ignoring(NAME) + " if it never completes");
	}

}
