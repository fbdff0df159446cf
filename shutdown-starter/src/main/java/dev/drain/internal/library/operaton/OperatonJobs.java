package dev.drain.internal.library.operaton;

import dev.drain.internal.adapter.AdapterSupport;
import dev.drain.internal.adapter.LibraryDrainable;

/**
 * The job executor of Operaton. Its shutdown lets the running jobs finish, and unlocks
 * those in its queue.
 */
final class OperatonJobs extends LibraryDrainable {

	OperatonJobs(String name, Object bean, AdapterSupport support) {
		super(name, bean, Moment.AFTER_THE_REQUESTS, OperatonLibrary.JOB, support);
	}

	@Override
	protected void stop() {
		OperatonLibrary.SHUT_DOWN.call(this.bean);
	}

}
