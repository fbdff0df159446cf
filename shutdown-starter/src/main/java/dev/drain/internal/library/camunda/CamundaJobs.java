package dev.drain.internal.library.camunda;

import dev.drain.internal.adapter.AdapterSupport;
import dev.drain.internal.adapter.LibraryDrainable;

/**
 * The job executor of Camunda 7. Its shutdown lets the running jobs finish, and unlocks
 * those in its queue.
 */
final class CamundaJobs extends LibraryDrainable {

	CamundaJobs(String name, Object bean, AdapterSupport support) {
		super(name, bean, Moment.AFTER_THE_REQUESTS, CamundaLibrary.JOB, support);
	}

	@Override
	protected void stop() {
		CamundaLibrary.SHUT_DOWN.call(this.bean);
	}

}
