package dev.drain.internal.workers;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

import org.jspecify.annotations.Nullable;

import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

import dev.drain.internal.policy.Backlog;
import dev.drain.internal.policy.Callers;
import dev.drain.internal.policy.Internals;
import dev.drain.internal.policy.Poll;
import dev.drain.internal.policy.Resource;
import dev.drain.internal.policy.ResourceAdapter;
import dev.drain.internal.policy.Stacks;

/**
 * Spring Batch jobs. One that is running stops after its chunk and is recorded as
 * {@code STOPPED}, where it would be left {@code STARTED} and refuse to restart. By
 * reflection, because the types moved between Spring Batch 5 and 6.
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
		Executions executions = new Executions(name,
				!Boolean.FALSE.equals(Internals.call(bean, "isRestartable", Boolean.class)), this.workplace.callers());
		Class<?> listener = this.register.getParameterTypes()[0];
		ReflectionUtils.invokeMethod(this.register, bean,
				Proxy.newProxyInstance(listener.getClassLoader(), new Class<?>[] { listener }, executions));
		return executions;
	}

	private static final class Executions extends ExecutorResource implements InvocationHandler {

		private final Map<Thread, Object> running = new ConcurrentHashMap<>();

		private final boolean restartable;

		private final Callers callers;

		private volatile boolean draining;

		Executions(String name, boolean restartable, Callers callers) {
			super(name);
			this.restartable = restartable;
			this.callers = callers;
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
		}

		@Override
		public void drain(Duration timeLeft) throws InterruptedException {
			Poll.whileTrue(() -> {
				// Again and again, since the next step may begin meanwhile
				if (this.restartable) {
					this.running.values().forEach(Executions::stopAfterChunk);
				}
				return isBusy();
			});
		}

		private static void stopAfterChunk(Object execution) {
			Collection<?> steps = Internals.call(execution, "getStepExecutions", Collection.class);
			if (steps != null) {
				steps.forEach((step) -> Internals.call(step, "setTerminateOnly", Void.class));
			}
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
			this.callers.interruptOthers(this.running.keySet());
		}

	}

}
