package dev.drain.internal.workers;

import java.time.Duration;
import java.util.concurrent.RunnableScheduledFuture;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Predicate;

import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import org.springframework.scheduling.config.OneTimeTask;
import org.springframework.scheduling.config.ScheduledTask;
import org.springframework.scheduling.config.ScheduledTaskHolder;

/**
 * Spring's pooled scheduler. Stock Spring shuts it down before the requests in flight
 * have finished, so that one which schedules a task fails.
 */
final class TaskSchedulerResource extends TaskExecutorResource {

	private final ThreadPoolTaskScheduler scheduler;

	private final ConfigurableApplicationContext context;

	TaskSchedulerResource(String name, ThreadPoolTaskScheduler scheduler, ThreadPoolExecutor pool,
			ConfigurableApplicationContext context, Predicate<Thread> isCaller) {
		super(name, scheduler, pool, context, isCaller);
		this.scheduler = scheduler;
		this.context = context;
	}

	@Override
	void keepOpen() {
		this.scheduler.setAcceptTasksAfterContextClose(true);
		// It was the shutdown that ended the periodic tasks
		for (ScheduledTaskHolder holder : this.context.getBeansOfType(ScheduledTaskHolder.class, false, false)
			.values()) {
			for (ScheduledTask task : holder.getScheduledTasks()) {
				if (!(task.getTask() instanceof OneTimeTask)) {
					task.cancel(false);
				}
			}
		}
		for (Runnable task : this.scheduler.getScheduledThreadPoolExecutor().getQueue()) {
			if (task instanceof RunnableScheduledFuture<?> future && future.isPeriodic()) {
				future.cancel(false);
			}
		}
	}

	@Override
	public void drain(Duration timeLeft) throws InterruptedException {
		if (!isLateShutdown()) {
			seal();
		}
		super.drain(timeLeft);
	}

}
