package dev.drain.internal.workers;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.LongAdder;

import org.jspecify.annotations.Nullable;

import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.core.task.VirtualThreadTaskExecutor;

import dev.drain.internal.policy.Backlog;
import dev.drain.internal.policy.Callers;
import dev.drain.internal.policy.InFlight;
import dev.drain.internal.policy.Internals;
import dev.drain.internal.policy.Resource;

/**
 * A {@link SimpleAsyncTaskExecutor}, which is what Spring Boot uses with virtual threads.
 * It is counted by its threads: a task decorator would replace the user's, and would
 * count rejected tasks too.
 */
final class ThreadPerTaskResource extends ExecutorResource {

	private final InFlight<Task> tasks = new InFlight<>();

	private final LongAdder completed = new LongAdder();

	private final SimpleAsyncTaskExecutor executor;

	private final Callers callers;

	private volatile boolean counting;

	private ThreadPerTaskResource(String name, SimpleAsyncTaskExecutor executor, Callers callers) {
		super(name);
		this.executor = executor;
		this.callers = callers;
	}

	static @Nullable Resource of(String name, SimpleAsyncTaskExecutor executor, Callers callers) {
		if (Boolean.TRUE.equals(Internals.field(executor, "cancelRemainingTasksOnClose", Boolean.class))) {
			return null;
		}
		ThreadPerTaskResource resource = new ThreadPerTaskResource(name, executor, callers);
		ThreadFactory factory = threadFactoryOf(executor);
		// The executor ignores its factory while it is set to make virtual threads itself
		executor.setVirtualThreads(false);
		executor.setThreadFactory((task) -> resource.newThread(factory, task));
		return resource;
	}

	static ThreadFactory threadFactoryOf(SimpleAsyncTaskExecutor executor) {
		if (Internals.field(executor, "virtualThreadDelegate", Object.class) != null) {
			return new VirtualThreadTaskExecutor(executor.getThreadNamePrefix()).getVirtualThreadFactory();
		}
		return Objects.requireNonNullElse(executor.getThreadFactory(), executor::createThread);
	}

	private Thread newThread(ThreadFactory factory, Runnable action) {
		Task task = new Task();
		task.thread = factory.newThread(() -> {
			try {
				action.run();
			}
			finally {
				if (this.counting) {
					this.completed.increment();
				}
				task.untrack.run();
			}
		});
		task.untrack = this.tasks.add(task);
		return task.thread;
	}

	@Override
	public Turn turn() {
		return Turn.WITH_GROUP_UNLESS_HELD;
	}

	@Override
	public Duration configuredWait() {
		return Duration.ofMillis(
				Objects.requireNonNullElse(Internals.field(this.executor, "taskTerminationTimeout", Long.class), 0L));
	}

	@Override
	public void stopIntake() {
		this.counting = true;
	}

	@Override
	public boolean isBusy() {
		return !threads().stream().allMatch(this.callers::include);
	}

	@Override
	public int remaining() {
		return this.tasks.list().size();
	}

	private List<Thread> threads() {
		return this.tasks.list().stream().map((task) -> task.thread).toList();
	}

	@Override
	public Backlog backlog() {
		List<Thread> threads = threads();
		return backlog(threads.size(), "has " + threads.size() + " running", threads);
	}

	@Override
	public void abandon() {
		this.counting = false;
		this.executor.setTaskTerminationTimeout(0);
		this.callers.interruptOthers(threads());
	}

	@Override
	public Map<String, Long> tally() {
		return Map.of("task", this.completed.sum());
	}

	/**
	 * Both fields are set before the thread starts.
	 */
	@SuppressWarnings("NullAway.Init")
	private static final class Task {

		private Thread thread;

		private Runnable untrack;

	}

}
