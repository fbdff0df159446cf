package dev.drain.internal.web;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;

import org.jspecify.annotations.Nullable;

import org.springframework.util.StringUtils;

import dev.drain.internal.engine.Failure;

/**
 * A request in flight, which may turn out to be an event stream.
 */
public final class TrackedRequest {

	private static final int LONGEST_PATH = 200;

	private final String method;

	private final String path;

	private final Instant started;

	private volatile @Nullable Thread thread;

	private volatile @Nullable EventStream stream;

	private volatile boolean carriesASocket;

	private volatile @Nullable Runnable look;

	public TrackedRequest(String method, String path, Instant started) {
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

	public @Nullable Thread thread() {
		return this.thread;
	}

	public void runsOn(@Nullable Thread thread) {
		this.thread = thread;
	}

	public @Nullable EventStream stream() {
		return this.stream;
	}

	void becomes(EventStream stream) {
		this.stream = stream;
	}

	/**
	 * Note that it is a SockJS transport, which ends with its session.
	 */
	public void carriesASocket() {
		this.carriesASocket = true;
	}

	/**
	 * Whether it only carries what other work sends.
	 */
	boolean isChannel() {
		return this.carriesASocket || isSubscription();
	}

	boolean isSubscription() {
		EventStream stream = this.stream;
		return stream != null && isGet() && stream.endpoint().servesSubscriptions();
	}

	/**
	 * Set the way to find out what the server does not report.
	 */
	public void onLook(Runnable look) {
		this.look = look;
	}

	public void look() {
		Runnable look = this.look;
		if (look != null) {
			look.run();
		}
	}

	static String describe(List<TrackedRequest> requests, Instant now) {
		return requests.stream()
			.limit(Failure.SHOWN)
			.map((request) -> request.describe(now))
			.collect(Collectors.joining(", "));
	}

	private String describe(Instant now) {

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
