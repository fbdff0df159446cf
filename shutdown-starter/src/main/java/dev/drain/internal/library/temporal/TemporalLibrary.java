package dev.drain.internal.library.temporal;

import dev.drain.internal.adapter.Frame;
import dev.drain.internal.adapter.Library;
import dev.drain.internal.adapter.NamedClass;
import dev.drain.internal.adapter.ReflectedMember;

/**
 * What the starter expects of Temporal.
 */
final class TemporalLibrary extends Library {

	static final NamedClass WORKER_FACTORY = new NamedClass("io.temporal.worker.WorkerFactory");

	static final ReflectedMember WORKERS = new ReflectedMember("Map workers", "io.temporal.worker.WorkerFactory");

	static final ReflectedMember WORKFLOW_WORKER = new ReflectedMember("SyncWorkflowWorker workflowWorker",
			"io.temporal.worker.Worker");

	static final ReflectedMember SYNC_WORKER = new ReflectedMember("SyncActivityWorker activityWorker",
			"io.temporal.worker.Worker");

	static final ReflectedMember ACTIVITY_WORKER = new ReflectedMember("ActivityWorker worker",
			"io.temporal.internal.worker.SyncActivityWorker");

	static final ReflectedMember SLOTS = new ReflectedMember("TrackingSlotSupplier slotSupplier",
			"io.temporal.internal.worker.ActivityWorker");

	static final ReflectedMember USED_SLOTS = new ReflectedMember("Map usedSlots",
			"io.temporal.internal.worker.TrackingSlotSupplier");

	static final Frame TASK = new Frame("io.temporal.internal.worker.PollTaskExecutor", "lambda$process");

	TemporalLibrary() {
		super("Temporal", WORKER_FACTORY);
		isIn("io.temporal");
		isTestedWith("temporal-sdk", "1.31", "1.38");
	}

}
