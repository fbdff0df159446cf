package dev.drain.internal.engine;

import java.util.List;

import org.jspecify.annotations.Nullable;

import dev.drain.DrainSnapshot;

/**
 * What a stop would do now.
 *
 * @param steps its steps, in order
 * @param threads the application's threads that have something in hand
 * @param warnings what would spoil it
 */
public record Forecast(List<Step> steps, List<RunningThread> threads, List<Warning> warnings) {

	/**
	 * Something that is done to some beans or members, one after another or side by side.
	 *
	 * @param stage the stage that it is in
	 * @param action what is done, in words
	 * @param names what it is done to
	 */
	public record Step(DrainSnapshot.Stage stage, String action, List<String> names) {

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
