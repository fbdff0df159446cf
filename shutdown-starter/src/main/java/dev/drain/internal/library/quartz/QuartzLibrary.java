package dev.drain.internal.library.quartz;

import dev.drain.internal.adapter.Frame;
import dev.drain.internal.adapter.Library;
import dev.drain.internal.adapter.NamedClass;
import dev.drain.internal.adapter.ReflectedMember;

/**
 * What the starter expects of Quartz.
 */
final class QuartzLibrary extends Library {

	static final NamedClass SCHEDULER_FACTORY_BEAN = new NamedClass(
			"org.springframework.scheduling.quartz.SchedulerFactoryBean");

	static final NamedClass SCHEDULER = new NamedClass("org.quartz.Scheduler");

	static final ReflectedMember CORE = new ReflectedMember("QuartzScheduler sched", "org.quartz.impl.StdScheduler");

	static final ReflectedMember RESOURCES = new ReflectedMember("QuartzSchedulerResources resources",
			"org.quartz.core.QuartzScheduler");

	static final ReflectedMember THREAD = new ReflectedMember("Thread schedThread", "org.quartz.core.QuartzScheduler");

	static final ReflectedMember WORKERS = new ReflectedMember("List busyWorkers", "org.quartz.simpl.SimpleThreadPool");

	static final ReflectedMember LOCK = new ReflectedMember("Object nextRunnableLock",
			"org.quartz.simpl.SimpleThreadPool");

	static final ReflectedMember WAITS = new ReflectedMember("boolean waitForJobsToCompleteOnShutdown",
			"org.springframework.scheduling.quartz.SchedulerFactoryBean");

	static final Frame JOB = new Frame("org.quartz.core.JobRunShell", "run");

	// The scheduler's thread is parked in this method, or in its own run()
	static final Frame WAIT_FOR_A_WORKER = new Frame("org.quartz.spi.ThreadPool", "blockForAvailableThreads");

	QuartzLibrary() {
		super("Quartz", SCHEDULER_FACTORY_BEAN, SCHEDULER);
		isIn("org.quartz", "org.springframework.scheduling.quartz");
		isTestedWith("quartz", "2.5", "2.5");
	}

}
