package dev.drain.internal.library.xxljob;

import java.util.Map;

import dev.drain.internal.adapter.AdapterSupport;
import dev.drain.internal.adapter.LibraryDrainable;

/**
 * XXL-Job's executor. It leaves the registry and closes its port at the signal, and then
 * finishes the jobs that it has accepted.
 */
final class XxlJobs extends LibraryDrainable {

	XxlJobs(String name, Object bean, AdapterSupport support) {
		super(name, bean, Moment.AT_THE_SIGNAL, XxlJobLibrary.HANDLER, support);
	}

	// Its destroy() would also interrupt the jobs
	@Override
	protected void stop() {
		XxlJobLibrary.STOP_SERVER.call(this.bean);
	}

	@Override
	public int remaining() {
		return (int) jobThreads().values().stream().filter(XxlJobLibrary.IS_BUSY::isTrueOf).count();
	}

	private Map<?, ?> jobThreads() {
		return XxlJobLibrary.JOB_THREADS.require(this.bean, Map.class);
	}

}
