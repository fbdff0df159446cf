package dev.drain.internal.library.flowable;

import java.lang.reflect.Method;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;

import org.springframework.aop.support.AopUtils;
import org.springframework.util.function.SingletonSupplier;

import dev.drain.internal.adapter.AdapterSupport;
import dev.drain.internal.adapter.LibraryDrainable;

/**
 * Flowable queues a whole backlog on its executor, and each job hands the next one of its
 * process straight to that executor. This has each job that begins fail to lock its
 * process, which makes Flowable unlock the job for another instance and count no failure.
 */
final class FlowableJobs extends LibraryDrainable {

	private final Supplier<Boolean> inMemory = SingletonSupplier.of(this.support::hasDatabaseInMemory);

	FlowableJobs(String name, Object bean, AdapterSupport support) {
		super(name, bean, Moment.AFTER_THE_REQUESTS, FlowableLibrary.JOB, support);
	}

	// Its shutdown() would also unlock the running jobs, which then fail to commit
	@Override
	protected void stop() {
		Object configuration = FlowableLibrary.CONFIGURATION.call(this.bean);
		if (configuration != null && this.support.isProcessEnding()) {
			FlowableLibrary.COMMANDS.intercept(configuration, "execute", this::execute);
		}
		FlowableLibrary.STOP_ACQUIRING.call(this.bean);
	}

	private @Nullable Object execute(Object commands, Method method, Object[] arguments) throws Throwable {
		if (FlowableLibrary.JOB_TO_LOCK.isIn(arguments[0]) && givesJobsBack()) {
			throw new IllegalStateException("The application is stopping");
		}
		return AopUtils.invokeJoinpointUsingReflection(commands, method, arguments);
	}

	// Other work may be waiting for a process, and nobody else sees a database in memory
	private boolean givesJobsBack() {
		return hasOtherWorkEnded(FlowableLibrary.JOB) && !this.inMemory.get();
	}

}
