package dev.drain.internal.library.operaton;

import dev.drain.internal.adapter.Frame;
import dev.drain.internal.adapter.Library;
import dev.drain.internal.adapter.NamedClass;
import dev.drain.internal.adapter.ReflectedMember;

/**
 * What the starter expects of Operaton.
 */
final class OperatonLibrary extends Library {

	static final NamedClass EXECUTOR = new NamedClass("org.operaton.bpm.engine.impl.jobexecutor.JobExecutor");

	static final ReflectedMember SHUT_DOWN = new ReflectedMember("void shutdown()",
			"org.operaton.bpm.engine.impl.jobexecutor.JobExecutor");

	static final Frame JOB = new Frame("org.operaton.bpm.engine.impl.jobexecutor.ExecuteJobsRunnable", "run");

	OperatonLibrary() {
		super("Operaton", EXECUTOR);
		isIn("org.operaton.bpm");
		isTestedWith("operaton-engine", "1.0", "1.0");
	}

}
