package dev.drain.internal.library.batch;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

import org.jspecify.annotations.Nullable;

import org.springframework.util.ReflectionUtils;

import dev.drain.DrainAdapter;
import dev.drain.DrainBacklog;
import dev.drain.DrainGroup;
import dev.drain.Drainable;
import dev.drain.internal.adapter.AdapterSupport;
import dev.drain.internal.adapter.Backlogs;

/**
 * Spring Batch jobs. One that has not finished in half of the time stops after its chunk,
 * if it can resume. It is then recorded as {@code STOPPED}, where it would be left
 * {@code STARTED} and refuse to restart. By reflection, because the types moved between
 * Spring Batch 5 and 6.
 */
final class BatchAdapter implements DrainAdapter {

	private final AdapterSupport support;

	BatchAdapter(AdapterSupport support) {
		this.support = support;

	}

	@Override
	public @Nullable Drainable adapt(String name, Object bean) {
		if (!BatchLibrary.ADD_LISTENER.isIn(bean)) {
			return null;
		}
		Executions executions = new Executions(new BatchCheckpoint(bean, this.support), this.support);
		Class<?> listener = BatchLibrary.ADD_LISTENER.parameterType();
		BatchLibrary.ADD_LISTENER.call(bean,
				Proxy.newProxyInstance(listener.getClassLoader(), new Class<?>[] { listener }, executions));
		return executions;
	}

	private static final class Executions implements Drainable, InvocationHandler {

		private final Map<Thread, Object> running = new ConcurrentHashMap<>();

		private final BatchCheckpoint checkpoint;

		private final AdapterSupport support;

		private volatile boolean draining;

		private volatile boolean over;

		Executions(BatchCheckpoint checkpoint, AdapterSupport support) {
			this.checkpoint = checkpoint;
			this.support = support;
		}

		@Override
		public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] args) {
			if (method.getDeclaringClass() == Object.class) {
				return method.getName().equals("equals") ? args != null && args[0] == proxy
						: ReflectionUtils.invokeMethod(method, this);
			}
			if (method.getName().equals("beforeJob") && args != null) {
				this.running.put(Thread.currentThread(), args[0]);
			}
			// A drain watches its thread, since the repository is updated once more
			else if (!this.draining) {
				this.running.remove(Thread.currentThread());
			}
			return null;
		}

		@Override
		public void stopIntake() {
			this.draining = true;
			// By a timer, since a job that a request runs is awaited in web
			this.support.spawnAfter(this.support.untilCutOff(DrainGroup.WORKERS).dividedBy(2), "drain-checkpoint",
					this::askToCheckpoint);
		}

		// Again and again, since the next step or job may begin meanwhile
		private void askToCheckpoint() {
			while (!this.over && this.support.isInAGroup()) {
				if (this.support.isProcessEnding()) {
					this.running.values().forEach(this.checkpoint::ask);
				}
				LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(5));
			}
		}

		@Override
		public void drain(Duration timeLeft) throws InterruptedException {
			this.support.awaitWhile(() -> needsDraining(0));
		}

		@Override
		public boolean needsDraining(int left) {
			this.running.keySet().removeIf((thread) -> !BatchLibrary.EXECUTION.isOnTheStackOf(thread));
			return !this.support.areAllCallers(this.running.keySet());
		}

		@Override
		public int remaining() {
			return this.running.size();
		}

		@Override
		public DrainBacklog drainBacklog() {
			return Backlogs.ofJobs(List.copyOf(this.running.keySet()));
		}

		@Override
		public void onDrainGivenUp(boolean dropWork) {
			this.over = true;
			if (dropWork) {
				this.support.interruptAllButCallers(this.running.keySet());
			}
		}

	}

}
