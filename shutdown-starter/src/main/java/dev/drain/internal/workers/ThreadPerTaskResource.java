package dev.drain.internal.workers;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Predicate;

import org.jspecify.annotations.Nullable;

import org.springframework.core.task.TaskRejectedException;

import dev.drain.internal.policy.Backlog;
import dev.drain.internal.policy.InFlight;
import dev.drain.internal.policy.TaskRunner;

/**
 * An executor that gives each task a thread, virtual as a rule. It keeps no list of them,
 * and no other list has virtual threads, so each task is tracked as it is submitted.
 */
class ThreadPerTaskResource extends ExecutorResource implements TaskRunner {

	private final InFlight<Task> tasks = new InFlight<>();

	private final LongAdder completed = new LongAdder();

	private final Workplace workplace;

	private volatile boolean draining;

	private volatile boolean fenced;

	private volatile boolean fed;

	private volatile boolean sealed;

	private volatile boolean abandoned;

	ThreadPerTaskResource(String name, Workplace workplace) {
		super(name);
		this.workplace = workplace;
	}

	/**
	 * Count a task from now until what is returned has run.
	 */
	final Task track(Runnable action) {
		boolean outsiders = this.fenced && Outsiders.includeCurrentThread();
		if (outsiders) {
			this.fed = true;
			if (this.sealed) {
				throw new TaskRejectedException(name() + " has shut down");
			}
		}
		return new Task(action, this.workplace.isStartingThread(), outsiders);
	}

	final void execute(Runnable action, Executor executor) {
		Task task = track(Objects.requireNonNull(action));
		try {
			executor.execute(task);
		}
		catch (RuntimeException ex) {
			task.untrack.run();
			throw ex;
		}
	}

	@Override
	public Turn turn() {
		return Turn.WITH_GROUP_UNLESS_HELD;
	}

	@Override
	public final void stopIntake() {
		this.draining = true;
		Outsiders.exempt(threads());
	}

	@Override
	public final void fence() {
		this.fenced = true;
		for (Task task : this.tasks.list()) {
			task.outsiders = false;
		}
		Outsiders.exempt(threads());
	}

	@Override
	public final boolean isFed() {
		return this.fed;
	}

	@Override
	public final void seal() {
		this.sealed = true;
		fence();
	}

	final boolean isSealed() {
		return this.sealed;
	}

	@Override
	public boolean isBusy() {
		return this.tasks.list()
			.stream()
			.anyMatch((task) -> (this.sealed || !task.outsiders) && !this.workplace.callers().include(task.thread));
	}

	@Override
	public final int remaining() {
		return this.tasks.list().size();
	}

	@Override
	public final List<Thread> loops() {
		return threads((task) -> task.fromStartUp);
	}

	private List<Thread> threads() {
		return threads((task) -> true);
	}

	private List<Thread> threads(Predicate<Task> matches) {
		return this.tasks.list().stream().filter(matches).map((task) -> task.thread).filter(Objects::nonNull).toList();
	}

	@Override
	public Backlog backlog() {
		int running = remaining();
		return backlog(running, "has " + running + " running", threads());
	}

	@Override
	public void abandon() {
		this.abandoned = true;
		this.workplace.callers().interruptOthers(threads());
	}

	@Override
	public final Map<String, Long> tally() {
		return Map.of("task", this.completed.sum());
	}

	final class Task implements Runnable {

		private final Runnable action;

		private final boolean fromStartUp;

		private volatile boolean outsiders;

		private final Runnable untrack;

		private volatile @Nullable Thread thread;

		private Task(Runnable action, boolean fromStartUp, boolean outsiders) {
			this.action = action;
			this.fromStartUp = fromStartUp;
			this.outsiders = outsiders;
			this.untrack = ThreadPerTaskResource.this.tasks.add(this);
		}

		@Override
		public void run() {
			this.thread = Thread.currentThread();
			if (ThreadPerTaskResource.this.draining && !this.outsiders) {
				Outsiders.exempt(Thread.currentThread());
			}
			try {
				this.action.run();
			}
			finally {
				if (ThreadPerTaskResource.this.draining && !ThreadPerTaskResource.this.abandoned) {
					ThreadPerTaskResource.this.completed.increment();
				}
				this.untrack.run();
			}
		}

	}

}
