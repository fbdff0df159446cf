package dev.drain.internal.web;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

import org.jspecify.annotations.Nullable;

import org.springframework.util.StringUtils;

import dev.drain.internal.engine.Failure;

/**
 * A request in flight, which may turn out to be an event stream or a long poll.
 */
public final class TrackedRequest {

	private static final int LONGEST_PATH = 200;

	private static final Pattern UNUSUAL_SEGMENT = Pattern.compile("(?<=/)[a-zA-Z_.~-]*+[^/]+");

	private final String method;

	private final String path;

	private final Instant started;

	private volatile @Nullable Thread thread;

	private volatile @Nullable EventStream stream;

	private volatile @Nullable LongPoll poll;

	private volatile @Nullable Object pattern;

	private volatile boolean carriesASocket;

	private volatile boolean handled;

	private volatile @Nullable Runnable refresh;

	TrackedRequest(String method, String path, Instant started) {
		this.method = method;
		this.path = path;
		this.started = started;
	}

	Instant started() {
		return this.started;
	}

	String path() {
		return this.path;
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

	public @Nullable LongPoll poll() {
		return this.poll;
	}

	void becomes(LongPoll poll) {
		this.poll = poll;
	}

	/**
	 * Return its event stream, or else its long poll while that is suspended.
	 */
	@Nullable LongLivedResponse longLived() {
		LongPoll poll = this.poll;
		return (this.stream == null && poll != null && poll.isSuspended() && this.thread == null) ? poll : this.stream;
	}

	void mapsTo(@Nullable Object pattern) {
		this.pattern = pattern;
	}

	static List<String> patternsOf(List<TrackedRequest> requests) {
		return requests.stream().map(TrackedRequest::pathPattern).distinct().limit(Failure.SHOWN).toList();
	}

	/**
	 * Return an entry of {@code drain.web.subscriptions} that covers it. If its mapping
	 * is not known, each segment that may be an id becomes a wildcard.
	 */
	String pathPattern() {
		Object pattern = this.pattern;
		// A regular expression may have a comma, which would split the entry
		return StringUtils.truncate((pattern != null) ? pattern.toString().replaceAll("\\{\\w+:[^/]*}", "*")
				: UNUSUAL_SEGMENT.matcher(withoutParameters(this.path)).replaceAll("*"), LONGEST_PATH);
	}

	/**
	 * Note that it is a SockJS transport, which ends with its session.
	 */
	public void carriesASocket() {
		this.carriesASocket = true;
	}

	/**
	 * Whether it is no event stream, long poll or SockJS transport.
	 */
	boolean isOrdinary() {
		return this.stream == null && isAnswer();
	}

	/**
	 * Whether it is work of its own, and does not only carry what other work sends.
	 */
	boolean isAnswer() {
		LongLivedResponse response = longLived();
		return !this.carriesASocket && (response == null || !response.isSubscription());
	}

	void markHandled() {
		this.handled = true;
	}

	boolean isHandled() {
		return this.handled;
	}

	boolean hasSamePathAs(TrackedRequest other) {
		return this.path.equals(other.path);
	}

	/**
	 * Set the way to find out what the server does not report.
	 */
	public void onRefresh(Runnable refresh) {
		this.refresh = refresh;
	}

	void refresh() {
		Runnable refresh = this.refresh;
		if (refresh != null) {
			refresh.run();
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
