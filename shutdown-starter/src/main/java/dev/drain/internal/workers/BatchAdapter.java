package dev.drain.internal.workers;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

import org.jspecify.annotations.Nullable;

import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

import dev.drain.DrainGroup;
import dev.drain.ProcessWrapper;
import dev.drain.internal.policy.Backlog;
import dev.drain.internal.policy.Callers;
import dev.drain.internal.policy.Resource;
import dev.drain.internal.policy.ResourceAdapter;
import dev.drain.internal.policy.Stacks;

/**
 * Spring Batch jobs. One that has not finished in half of the time stops after its chunk,
 * if it can resume. It is then recorded as {@code STOPPED}, where it would be left
 * {@code STARTED} and refuse to restart. By reflection, because the types moved between
 * Spring Batch 5 and 6.
 */
public final class BatchAdapter implements ResourceAdapter {

	private static final String JOB = "org.springframework.batch.core.job.AbstractJob";

	private final Workplace workplace;

	private final @Nullable Method register;

	BatchAdapter(Workplace workplace) {
		this.workplace = workplace;
		this.register = registrationMethod();
	}

	/**
	 * Return the method that adds a listener to a job.
	 * @return the method, or {@code null} without Spring Batch
	 */
	public static @Nullable Method registrationMethod() {
		ClassLoader classLoader = BatchAdapter.class.getClassLoader();
		return ClassUtils.isPresent(JOB, classLoader)
				? ClassUtils.getMethodIfAvailable(ClassUtils.resolveClassName(JOB, classLoader),
						"registerJobExecutionListener", (Class<?>[]) null)
				: null;
	}

	@Override
	public @Nullable Resource adapt(String name, Object bean) {
		if (this.register == null || !this.register.getDeclaringClass().isInstance(bean)) {
			return null;
		}
		Executions executions = new Executions(name, new BatchCheckpoint(bean, this.workplace.context()),
				this.workplace);
		Class<?> listener = this.register.getParameterTypes()[0];
		ReflectionUtils.invokeMethod(this.register, bean,
				Proxy.newProxyInstance(listener.getClassLoader(), new Class<?>[] { listener }, executions));
		return executions;
	}

	private static final class Executions extends ExecutorResource implements InvocationHandler {

		private final Map<Thread, Object> running = new ConcurrentHashMap<>();

		private final BatchCheckpoint checkpoint;

		private final Workplace workplace;

		private final Callers callers;

		private volatile boolean draining;

		private volatile boolean over;

		Executions(String name, BatchCheckpoint checkpoint, Workplace workplace) {
			super(name);
			this.checkpoint = checkpoint;
			this.workplace = workplace;
			this.callers = workplace.callers();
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
			ProcessWrapper process = this.workplace.process();
			process.at(process.now().plus(this.workplace.progress().untilCutOff(DrainGroup.WORKERS).dividedBy(2)),
					() -> process.spawn("drain-checkpoint", this::askToCheckpoint));
		}

		// Again and again, since the next step may begin meanwhile
		private void askToCheckpoint() {
			while (!this.over) {
				if (this.workplace.progress().isProcessEnding()) {
					this.running.values().forEach(this.checkpoint::ask);
				}
				LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(5));
			}
		}

		@Override
		public void seal() {
			this.over = true;
		}

		@Override
		public void stopWaiting() {
			seal();
		}

		@Override
		public boolean isBusy() {
			this.running.keySet().removeIf((thread) -> !Stacks.isInside(thread, JOB + ".execute"));
			return !this.callers.includeAll(this.running.keySet());
		}

		@Override
		public int remaining() {
			return this.running.size();
		}

		@Override
		public Backlog backlog() {
			List<Thread> threads = List.copyOf(this.running.keySet());
			return new Backlog(threads.size(), "has " + threads.size() + " running", threads);
		}

		@Override
		public void abandon() {
			seal();
			this.callers.interruptOthers(this.running.keySet());
		}

	}

}
