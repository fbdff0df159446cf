package dev.drain.internal.library.batch;

import org.jspecify.annotations.Nullable;

import org.springframework.aot.hint.RuntimeHints;

import dev.drain.internal.adapter.Frame;
import dev.drain.internal.adapter.Library;
import dev.drain.internal.adapter.NamedClass;
import dev.drain.internal.adapter.ReflectedMember;

/**
 * What the starter expects of Spring Batch.
 */
final class BatchLibrary extends Library {

	static final NamedClass JOB = new NamedClass("org.springframework.batch.core.job.AbstractJob");

	static final ReflectedMember ADD_LISTENER = new ReflectedMember(
			"void registerJobExecutionListener(JobExecutionListener)",
			"org.springframework.batch.core.job.AbstractJob");

	static final Frame EXECUTION = new Frame("org.springframework.batch.core.job.AbstractJob", "execute");

	static final ReflectedMember REPOSITORY = new ReflectedMember("JobRepository getJobRepository()",
			"org.springframework.batch.core.job.AbstractJob");

	static final ReflectedMember RESTARTABLE = new ReflectedMember("boolean isRestartable()",
			"org.springframework.batch.core.job.AbstractJob");

	static final ReflectedMember STEPS = new ReflectedMember("Collection getStepExecutions()",
			"org.springframework.batch.core.job.JobExecution", "org.springframework.batch.core.JobExecution");

	static final ReflectedMember CONTEXT = new ReflectedMember("ExecutionContext getExecutionContext()",
			"org.springframework.batch.core.step.StepExecution", "org.springframework.batch.core.StepExecution");

	static final ReflectedMember ENTRIES = new ReflectedMember("Set entrySet()",
			"org.springframework.batch.infrastructure.item.ExecutionContext",
			"org.springframework.batch.item.ExecutionContext");

	static final ReflectedMember TERMINATE = new ReflectedMember("void setTerminateOnly()",
			"org.springframework.batch.core.step.StepExecution", "org.springframework.batch.core.StepExecution");

	BatchLibrary() {
		super("Spring Batch", JOB);
		isIn("org.springframework.batch");
		isTestedWith("spring-batch-core", "6.1", "6.1");
	}

	@Override
	public void registerHints(RuntimeHints hints, @Nullable ClassLoader classLoader) {
		super.registerHints(hints, classLoader);
		if (ADD_LISTENER.exists()) {
			hints.proxies().registerJdkProxy(ADD_LISTENER.parameterType());
		}
	}

}
