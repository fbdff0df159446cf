package dev.drain.internal.engine;

import java.util.List;

import org.jspecify.annotations.Nullable;

/**
 * What a stop would do now.
 *
 * @param steps its steps, in order
 * @param threads the application's threads that have something in progress
 * @param pending the work in progress that holds no thread
 * @param warnings what would spoil it
 */
public record Forecast(List<Step> steps, List<RunningThread> threads, List<Pending> pending, List<Warning> warnings) {

	/**
	 * The work without a thread that one place in the application has begun.
	 *
	 * @param resource its kind
	 * @param origin the place
	 * @param count how much of it a drain would wait for
	 */
	public record Pending(String resource, String origin, long count) {
	}

	/**
	 * One thread.
	 *
	 * @param name its name, unless it serves a request, whose data that may hold
	 * @param kind what it is to a drain
	 * @param resource the member whose work it does, if any
	 * @param frame where it is
	 */
	public record RunningThread(@Nullable String name, String kind, @Nullable String resource,
			@Nullable StackTraceElement frame) {

	}

}
