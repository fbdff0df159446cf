package dev.drain.internal.library.camunda;

import dev.drain.internal.adapter.Frame;
import dev.drain.internal.adapter.Library;
import dev.drain.internal.adapter.NamedClass;
import dev.drain.internal.adapter.ReflectedMember;

/**
 * What the starter expects of Camunda 7.
 */
final class CamundaLibrary extends Library {

	static final NamedClass EXECUTOR = new NamedClass("org.camunda.bpm.engine.impl.jobexecutor.JobExecutor");

	static final ReflectedMember SHUT_DOWN = new ReflectedMember("void shutdown()",
			"org.camunda.bpm.engine.impl.jobexecutor.JobExecutor");

	static final Frame JOB = new Frame("org.camunda.bpm.engine.impl.jobexecutor.ExecuteJobsRunnable", "run");

	CamundaLibrary() {
		super("Camunda 7", EXECUTOR);
		isIn("org.camunda.bpm");
		isTestedWith("camunda-engine", "7.24", "7.24");
	}

}
