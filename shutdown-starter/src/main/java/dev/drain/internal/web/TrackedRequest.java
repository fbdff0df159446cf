package dev.drain.internal.web;

import java.time.Duration;
import java.time.Instant;

import org.jspecify.annotations.Nullable;

import org.springframework.util.StringUtils;

/**
 * A request in flight, which may turn out to be an event stream.
 */
final class TrackedRequest {

	private static final int LONGEST_PATH = 200;

	private final String method;

	private final String path;

	private final Instant started;

	private volatile @Nullable Thread thread;

	private volatile @Nullable EventStream stream;

	TrackedRequest(String method, String path, Instant started) {
		this.method = method;
		this.path = path;
		this.started = started;
	}

	Instant started() {
		return this.started;
	}

	boolean isGet() {
		return this.method.equals("GET");
	}

	@Nullable Thread thread() {
		return this.thread;
	}

	void runsOn(@Nullable Thread thread) {
		this.thread = thread;
	}

	@Nullable EventStream stream() {
		return this.stream;
	}

	void becomes(EventStream stream) {
		this.stream = stream;
	}

	String describe(Instant now) {

		return StringUtils.truncate(this.method + " " + withoutParameters(this.path), LONGEST_PATH) + " for "
				+ Duration.between(this.started, now).toSeconds() + "s";
	}

	/**
	 * Path parameters can hold a session id, which must stay out of the log.
	 */
	static String withoutParameters(String path) {
		return path.replaceAll(";[^/]*", "");
	}

}
