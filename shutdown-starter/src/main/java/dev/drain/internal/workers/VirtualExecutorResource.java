package dev.drain.internal.workers;

import org.springframework.core.task.VirtualThreadTaskExecutor;

/**
 * A {@link VirtualThreadTaskExecutor}. It has no setting through which to see its tasks,
 * so the application gets a twin of it.
 */
final class VirtualExecutorResource extends ThreadPerTaskResource {

	private final VirtualThreadTaskExecutor twin;

	VirtualExecutorResource(String name, VirtualThreadTaskExecutor executor, Workplace workplace) {
		super(name, workplace);
		// The name of its first thread is all that shows its prefix
		String first = executor.getVirtualThreadFactory().newThread(() -> {
		}).getName();
		this.twin = first.isEmpty() ? new Twin() : new Twin(first.substring(0, first.length() - 1));
	}

	@Override
	public Object standIn() {
		return this.twin;
	}

	private final class Twin extends VirtualThreadTaskExecutor {

		Twin() {
		}

		Twin(String threadNamePrefix) {
			super(threadNamePrefix);
		}

		@Override
		public void execute(Runnable task) {
			VirtualExecutorResource.this.execute(task, super::execute);
		}

	}

}
