package dev.drain.internal.integration;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;

import io.temporal.worker.WorkerFactory;
import org.jspecify.annotations.Nullable;

import dev.drain.DrainAdapter;
import dev.drain.DrainGroup;
import dev.drain.Drainable;
import dev.drain.internal.engine.Engine;
import dev.drain.internal.engine.Member;

/**
 * Temporal's workers, for whose activities nothing waits. They are shut down only once
 * they have none, since that fails an activity at its next heartbeat.
 */
public final class TemporalAdapter implements DrainAdapter {

	private static final String TASK = "io.temporal.internal.worker.PollTaskExecutor.lambda$process";

	private final Set<String> factories = ConcurrentHashMap.newKeySet();

	private final Engine engine;

	public TemporalAdapter(Engine engine) {
		this.engine = engine;
	}

	@Override
	public @Nullable Drainable adapt(String name, Object bean) {
		if (!(bean instanceof WorkerFactory workers)) {
			return null;
		}
		this.factories.add(name);
		return new LibraryWork("temporal", TASK, this.engine) {

			private volatile boolean inTheDelay = true;

			@Override
			@SuppressWarnings("FutureReturnValueIgnored")
			public void onDrainStart() {
				workers.suspendPolling();
				aside(this::shutDownOnceIdle);
			}

			// Only that ends the polls that are open, each of which may bring a task
			private void shutDownOnceIdle() {
				while (this.inTheDelay && !workers.isShutdown()) {
					if (working().isEmpty() && !anyOtherHasWork((member) -> true)) {
						workers.shutdown();
					}
					LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
				}
			}

			// A request or a task may be waiting for a workflow that no other instance
			// runs
			@Override
			public void stopIntake() {
				this.inTheDelay = false;
				if (anyOtherHasWork((member) -> member.group() == DrainGroup.WEB)) {
					workers.resumePolling();
				}
			}

			@Override
			public void drain(Duration timeLeft) throws InterruptedException {
				while (!workers.isShutdown() && anyOtherHasWork(Member::isWorking)) {
					workers.resumePolling();
					Thread.sleep(50);
				}
				workers.suspendPolling();
				awaitWorking();
				workers.shutdown();
				while (!workers.isTerminated() && !isCalledFromATask()) {
					Thread.sleep(20);
				}
			}

			private boolean isCalledFromATask() {
				List<Thread> working = working();
				return !working.isEmpty() && engine().callers().includeAll(working);
			}

		};
	}

	private boolean anyOtherHasWork(Predicate<Member> among) {
		return this.engine.progress()
			.anyHasWork((member) -> !this.factories.contains(member.name()) && among.test(member));
	}

}
