package dev.drain.internal.web;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;

import dev.drain.DrainBacklog;
import dev.drain.DrainGroup;
import dev.drain.Drainable;
import dev.drain.internal.engine.Deadlines;
import dev.drain.internal.engine.Doubt;
import dev.drain.internal.engine.Failure;
import dev.drain.internal.engine.Findings;
import dev.drain.internal.engine.Limit;
import dev.drain.internal.engine.Members;
import dev.drain.internal.engine.Settings;
import dev.drain.internal.support.Durations;

/**
 * Decides when to end each event stream and each long poll. They are requests too, and
 * are awaited as such.
 */
public final class Streams implements Drainable {

	private static final String NAME = "streams";

	private final Requests requests;

	private final Supplier<Settings> settings;

	private final Deadlines deadlines;

	private final Findings findings;

	private final PendingAnswers pendingAnswers;

	private final ListedPaths listed;

	private final @Nullable Duration timeout;

	/**
	 * When each subscription ends, once that has been decided.
	 */
	private final Map<LongLivedResponse, Instant> endTimes = new HashMap<>();

	private final AtomicLong ended = new AtomicLong();

	private final AtomicLong endedPolls = new AtomicLong();

	private final AtomicLong dropped = new AtomicLong();

	public Streams(Requests requests, Supplier<Settings> settings, Deadlines deadlines, Members members,
			Findings findings, ListedPaths listed, @Nullable Duration timeout) {
		this.listed = listed;
		this.requests = requests;
		this.settings = settings;
		this.deadlines = deadlines;
		this.findings = findings;
		this.pendingAnswers = new PendingAnswers(requests, settings, members);
		this.timeout = timeout;
		requests.whileDraining(this::sweep);
	}

	private void sweep(ConnectionDeadlines deadlines, Instant now) {
		Map<LongLivedResponse, TrackedRequest> open = new HashMap<>();
		for (TrackedRequest request : this.requests.inFlight()) {
			LongLivedResponse response = request.longLived();
			if (response != null && response.ended() == null) {
				open.put(response, request);
			}
			else if (response instanceof EventStream stream) {
				dropIfOverdue(stream, deadlines, now);
			}
		}
		if (!open.isEmpty()) {
			findSubscriptions(open);
			scheduleEnds(open, deadlines, now);
			endThoseDue(open, deadlines, now);
		}
	}

	private void dropIfOverdue(EventStream stream, ConnectionDeadlines deadlines, Instant now) {
		if (!stream.isDropped() && deadlines.isCloseOverdue(Objects.requireNonNull(stream.ended()), now)) {
			this.dropped.incrementAndGet();
			stream.drop();
		}
	}

	void findSubscriptions(List<TrackedRequest> requests) {
		Map<LongLivedResponse, TrackedRequest> open = new HashMap<>();
		requests.forEach((request) -> Optional.ofNullable(request.longLived())
			.ifPresent((response) -> open.put(response, request)));
		findSubscriptions(open);
	}

	private void findSubscriptions(Map<LongLivedResponse, TrackedRequest> open) {
		Map<EndpointHistory, Integer> old = new HashMap<>();
		open.forEach((response, request) -> {
			if (response.behavesLikeASubscription(this.deadlines.hasOutlivedTheTimeout(request.started()))) {
				old.merge(response.endpoint(), 1, Integer::sum);
			}
		});
		open.forEach((response,
				request) -> response.setSubscription(this.endTimes.containsKey(response)
						|| response.endpoint().servesSubscriptions(old.getOrDefault(response.endpoint(), 0))
						|| this.listed.include(request)));
	}

	private void scheduleEnds(Map<LongLivedResponse, TrackedRequest> open, ConnectionDeadlines deadlines, Instant now) {
		List<LongLivedResponse> waiting = open.keySet()
			.stream()
			.filter((response) -> response.isSubscription() && !this.endTimes.containsKey(response))
			.toList();
		if (!waiting.isEmpty() && this.pendingAnswers.find(deadlines, now) == PendingAnswers.Source.NONE) {
			for (LongLivedResponse response : waiting) {
				this.endTimes.put(response,
						deadlines.endOf(response.mayBeFinishing(Objects.requireNonNull(open.get(response)), now), now));
			}
		}
	}

	private void endThoseDue(Map<LongLivedResponse, TrackedRequest> open, ConnectionDeadlines deadlines, Instant now) {
		Instant timeUp = (this.timeout != null)
				? Durations.min(deadlines.start().plus(this.timeout), deadlines.lastCall()) : deadlines.lastCall();
		// While a task runs, a silent stream may be waiting for that task's result
		boolean endsSilentOnes = this.timeout == null && !now.isBefore(deadlines.twoThirds())
				&& !this.pendingAnswers.hasTasks();
		List<TrackedRequest> answers = new ArrayList<>();
		List<TrackedRequest> unknown = new ArrayList<>();
		open.forEach((response, request) -> {
			if (!now.isBefore(this.endTimes.getOrDefault(response, Instant.MAX))) {
				end(response);
			}
			else if (response instanceof EventStream stream
					&& (!now.isBefore(timeUp) || (endsSilentOnes && isSilentAndUnknown(stream, request, now)))) {
				if (this.timeout == null && !stream.isSubscription()) {
					(stream.endpoint().servesAnswers() ? answers : unknown).add(request);
				}
				end(stream);
			}
		});
		report(answers, unknown, now);
	}

	private static boolean isSilentAndUnknown(EventStream stream, TrackedRequest request, Instant now) {
		Instant quiet = now.minus(ConnectionDeadlines.SILENCE);
		return request.isGet() && request.started().isBefore(quiet) && !stream.hasSentDataSince(quiet)
				&& !stream.isSubscription() && !stream.endpoint().servesAnswers();
	}

	private void end(LongLivedResponse response) {
		((response instanceof EventStream) ? this.ended : this.endedPolls).incrementAndGet();
		response.end();
	}

	private void report(List<TrackedRequest> answers, List<TrackedRequest> unknown, Instant now) {
		Settings settings = this.settings.get();
		if (!answers.isEmpty()) {
			String text = "has " + answers.size() + " in the middle of an answer: "
					+ TrackedRequest.describe(answers, now);
			String advice = "Set " + settings.subscribing(TrackedRequest.patternsOf(answers)) + " if it may be cut. "
					+ settings.adviceToWaitLonger(group());
			this.findings.fail(new Failure.Abandoned(NAME, group(), this.deadlines.elapsed(),
					new DrainBacklog(answers.size(), text, List.of(), advice), Map.of(), Limit.Cause.DEADLINE));
		}
		if (!unknown.isEmpty()) {
			Doubt doubt = doubtOf("event streams that were cut and may have had more to send: ", unknown, now);
			this.findings.add(doubt.subject(), group(), doubt);
		}
	}

	Doubt doubtOf(String what, List<TrackedRequest> unknown, Instant now) {
		Settings settings = this.settings.get();
		return new Doubt(what + TrackedRequest.describe(unknown, now), settings.adviceToWaitLonger(group()),
				settings.subscribing(TrackedRequest.patternsOf(unknown)));
	}

	boolean hasTimeout() {
		return this.timeout != null;
	}

	@Override
	public String drainName(String beanName) {
		return NAME;
	}

	@Override
	public DrainGroup group() {
		return DrainGroup.WEB;
	}

	@Override
	public void drain(Duration timeLeft) {
		// Any request in flight may yet become a stream, so the wait for them covers both
	}

	@Override
	public boolean needsDraining(int left) {
		return false;
	}

	@Override
	public int remaining() {
		return (int) this.requests.inFlight().stream().filter((request) -> request.stream() != null).count();
	}

	@Override
	public DrainBacklog drainBacklog() {
		int open = remaining();
		return new DrainBacklog(open, "has " + open + " open", List.of());
	}

	@Override
	public Map<String, Long> drainTally() {
		return Map.of("ended stream", this.ended.get(), "ended long poll", this.endedPolls.get(), "dropped client",
				this.dropped.get());
	}

}
