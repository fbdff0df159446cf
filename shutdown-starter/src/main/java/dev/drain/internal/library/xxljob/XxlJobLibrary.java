package dev.drain.internal.library.xxljob;

import dev.drain.internal.adapter.Frame;
import dev.drain.internal.adapter.Library;
import dev.drain.internal.adapter.NamedClass;
import dev.drain.internal.adapter.ReflectedMember;

/**
 * What the starter expects of XXL-Job.
 */
final class XxlJobLibrary extends Library {

	static final NamedClass EXECUTOR = new NamedClass("com.xxl.job.core.executor.XxlJobExecutor");

	static final ReflectedMember STOP_SERVER = new ReflectedMember("void stopEmbedServer()",
			"com.xxl.job.core.executor.XxlJobExecutor");

	static final ReflectedMember JOB_THREADS = new ReflectedMember("Map jobThreadRepository",
			"com.xxl.job.core.executor.XxlJobExecutor");

	static final ReflectedMember END_JOB_THREAD = new ReflectedMember("JobThread removeJobThread(int, String)",
			"com.xxl.job.core.executor.XxlJobExecutor");

	static final ReflectedMember IS_BUSY = new ReflectedMember("boolean isRunningOrHasQueue()",
			"com.xxl.job.core.thread.JobThread");

	static final Frame HANDLER = new Frame("com.xxl.job.core.handler.impl.MethodJobHandler", "execute");

	XxlJobLibrary() {
		super("XXL-Job", EXECUTOR);
		isIn("com.xxl.job");
		isTestedWith("xxl-job-core", "3.1", "3.3");
	}

}
