package dev.drain.internal.library.dbscheduler;

import dev.drain.internal.adapter.Library;
import dev.drain.internal.adapter.NamedClass;
import dev.drain.internal.adapter.ReflectedMember;

/**
 * What the starter expects of db-scheduler.
 */
final class DbSchedulerLibrary extends Library {

	static final NamedClass SCHEDULER = new NamedClass("com.github.kagkarlsson.scheduler.Scheduler");

	static final ReflectedMember EXECUTOR = new ReflectedMember("Executor executor",
			"com.github.kagkarlsson.scheduler.Scheduler");

	static final ReflectedMember LIMIT = new ReflectedMember("Duration shutdownMaxWait",
			"com.github.kagkarlsson.scheduler.Scheduler");

	static final ReflectedMember POOL = new ReflectedMember("ExecutorService executorService",
			"com.github.kagkarlsson.scheduler.Executor");

	DbSchedulerLibrary() {
		super("db-scheduler", SCHEDULER);
		isIn("com.github.kagkarlsson.scheduler");
		isTestedWith("db-scheduler", "16.7", "16.12");
	}

}
