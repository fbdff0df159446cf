package dev.drain.internal.integration;

import java.util.List;

import org.springframework.aop.support.AopUtils;

import dev.drain.internal.support.ReflectedMember;

/**
 * Flowable queues a whole backlog on its executor, and each job hands the next one of its
 * process straight to that executor. This has each job that begins fail to lock its
 * process, which makes Flowable unlock the job for another instance and count no failure.
 */
final class FlowablePreparation implements Preparation {

	static final String JOB = "org.flowable.job.service.impl.asyncexecutor.ExecuteAsyncRunnable.run";

	private static final ReflectedMember CONFIGURATION = new ReflectedMember(
			"JobServiceConfiguration getJobServiceConfiguration()",
			"org.flowable.job.service.impl.asyncexecutor.AbstractAsyncExecutor");

	private static final ReflectedMember COMMANDS = new ReflectedMember("CommandExecutor commandExecutor",
			"org.flowable.job.service.JobServiceConfiguration");

	private static final ReflectedMember JOB_TO_LOCK = new ReflectedMember("Job job",
			"org.flowable.job.service.impl.cmd.LockExclusiveJobCmd");

	@Override
	public List<ReflectedMember> members() {
		return List.of(CONFIGURATION, COMMANDS, JOB_TO_LOCK);
	}

	@Override
	public void run(Object executor, AdapterSupport support) {
		Object configuration = CONFIGURATION.call(executor);
		if (configuration != null && support.isProcessEnding()) {
			support.afterTheOtherWork(JOB, () -> {
				// Only here, since the check may have to wait for a connection
				if (!support.hasDatabaseInMemory()) {
					refuseLocks(configuration);
				}
			});
		}
	}

	private static void refuseLocks(Object configuration) {
		COMMANDS.intercept(configuration, "execute", (commands, method, arguments) -> {
			if (JOB_TO_LOCK.isIn(arguments[0])) {
				throw new IllegalStateException("The application is stopping");
			}
			return AopUtils.invokeJoinpointUsingReflection(commands, method, arguments);
		});
	}

}
