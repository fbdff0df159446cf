package dev.drain.internal.library.flowable;

import dev.drain.internal.adapter.Frame;
import dev.drain.internal.adapter.Library;
import dev.drain.internal.adapter.NamedClass;
import dev.drain.internal.adapter.ReflectedMember;

/**
 * What the starter expects of Flowable.
 */
final class FlowableLibrary extends Library {

	static final NamedClass EXECUTOR = new NamedClass(
			"org.flowable.job.service.impl.asyncexecutor.DefaultAsyncJobExecutor");

	static final Frame JOB = new Frame("org.flowable.job.service.impl.asyncexecutor.ExecuteAsyncRunnable", "run");

	static final ReflectedMember STOP_ACQUIRING = new ReflectedMember("void stopRunnables()",
			"org.flowable.job.service.impl.asyncexecutor.AbstractAsyncExecutor");

	static final ReflectedMember CONFIGURATION = new ReflectedMember(
			"JobServiceConfiguration getJobServiceConfiguration()",
			"org.flowable.job.service.impl.asyncexecutor.AbstractAsyncExecutor");

	static final ReflectedMember COMMANDS = new ReflectedMember("CommandExecutor commandExecutor",
			"org.flowable.job.service.JobServiceConfiguration")
		.intercepted();

	static final ReflectedMember JOB_TO_LOCK = new ReflectedMember("Job job",
			"org.flowable.job.service.impl.cmd.LockExclusiveJobCmd");

	FlowableLibrary() {
		super("Flowable", EXECUTOR);
		isIn("org.flowable");
		isTestedWith("flowable-engine", "7.2", "8.0");
	}

}
