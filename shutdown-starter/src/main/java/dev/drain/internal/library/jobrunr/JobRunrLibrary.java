package dev.drain.internal.library.jobrunr;

import dev.drain.internal.adapter.Library;
import dev.drain.internal.adapter.NamedClass;
import dev.drain.internal.adapter.ReflectedMember;

/**
 * What the starter expects of JobRunr.
 */
final class JobRunrLibrary extends Library {

	static final NamedClass BACKGROUND_JOB_SERVER = new NamedClass("org.jobrunr.server.BackgroundJobServer");

	static final ReflectedMember FETCH = new ReflectedMember("OnboardNewWorkTask onboardNewWorkTask",
			"org.jobrunr.server.JobSteward");

	static final ReflectedMember FETCH_LOCK = new ReflectedMember("ReentrantLock reentrantLock",
			"org.jobrunr.server.tasks.steward.OnboardNewWorkTask");

	JobRunrLibrary() {
		super("JobRunr", BACKGROUND_JOB_SERVER);
		isIn("org.jobrunr");
		isTestedWith("jobrunr", "8.7", "8.7");
	}

}
