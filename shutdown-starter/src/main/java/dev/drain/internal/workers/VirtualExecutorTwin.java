package dev.drain.internal.workers;

import java.util.concurrent.Executor;

import org.springframework.core.task.VirtualThreadTaskExecutor;

/**
 * Stands in for a {@link VirtualThreadTaskExecutor}, which has no setting through which
 * to see its tasks.
 */
final class VirtualExecutorTwin extends VirtualThreadTaskExecutor {

	private final ThreadPerTaskResource resource;

	private VirtualExecutorTwin(ThreadPerTaskResource resource) {
		this.resource = resource;
	}

	private VirtualExecutorTwin(ThreadPerTaskResource resource, String threadNamePrefix) {
		super(threadNamePrefix);
		this.resource = resource;
	}

	static Executor of(VirtualThreadTaskExecutor executor, ThreadPerTaskResource resource) {
		// The name of its first thread is all that shows its prefix
		String first = executor.getVirtualThreadFactory().newThread(() -> {
		}).getName();
		return first.isEmpty() ? new VirtualExecutorTwin(resource)
				: new VirtualExecutorTwin(resource, first.substring(0, first.length() - 1));
	}

	@Override
	public void execute(Runnable task) {
		this.resource.execute(task, super::execute);
	}

}
