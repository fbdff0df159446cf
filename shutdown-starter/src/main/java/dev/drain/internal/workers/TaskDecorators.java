package dev.drain.internal.workers;

import java.util.function.Consumer;

import org.springframework.core.task.TaskDecorator;

import dev.drain.internal.policy.Internals;

/**
 * Adds to an executor's task decorator. Spring lets one be set, but not read.
 */
final class TaskDecorators {

	private static final String FIELD = "taskDecorator";

	private TaskDecorators() {
	}

	/**
	 * Decorate what the user's decorator returns. Does nothing if that cannot be found,
	 * and so would be lost.
	 */
	static void add(Object executor, Consumer<TaskDecorator> setter, TaskDecorator added) {
		if (Internals.hasField(executor, FIELD)) {
			TaskDecorator users = Internals.field(executor, FIELD, TaskDecorator.class);
			setter.accept((users != null) ? (task) -> added.decorate(users.decorate(task)) : added);
		}
	}

}
