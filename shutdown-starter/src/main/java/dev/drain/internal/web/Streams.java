package dev.drain.internal.web;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

import org.jspecify.annotations.Nullable;

import dev.drain.DrainBacklog;
import dev.drain.DrainGroup;
import dev.drain.Drainable;
import dev.drain.internal.engine.Doubt;
import dev.drain.internal.engine.Failure;
import dev.drain.internal.engine.Progress;
import dev.drain.internal.support.Durations;

/**
 * Decides when to end each event stream. They are requests too, and are awaited as such.
 */
public final class Streams implements Drainable {

	private static final String NAME = "streams";

	private static final String ADVICE = "If these streams may be cut, set drain.web.streams.timeout=0s. "
			+ "Otherwise allow more time on the platform and in drain.grace-period";

	private final Requests requests;

	private final Progress progress;

	private final PendingAnswers pendingAnswers;

	private final @Nullable Duration timeout;

	/**
	 * When each subscription ends, once that has been decided.
	 */
	private final Map<EventStream, Instant> endTimes = new HashMap<>();

	private final AtomicLong ended = new AtomicLong();

	private final AtomicLong dropped = new AtomicLong();

	public Streams(Requests requests, Progress progress, @Nullable Duration timeout) {
		this.requests = requests;
		this.progress = progress;
		this.pendingAnswers = new PendingAnswers(requests, progress);
		this.timeout = timeout;
		requests.whileDraining(this::sweep);
	}

	private void sweep(ConnectionDeadlines deadlines, Instant now) {
		Map<EventStream, TrackedRequest> open = new HashMap<>();
		for (TrackedRequest request : this.requests.inFlight()) {
			EventStream stream = request.stream();
			if (stream != null && !stream.isDropped()) {
				open.put(stream, request);
			}
		}
		if (open.isEmpty()) {
			return;
		}
		findSubscriptions(open, deadlines.signal(), now);
		scheduleEnds(open.keySet(), deadlines, now);
		endThoseDue(open, deadlines, now);
	}

	private void findSubscriptions(Map<EventStream, TrackedRequest> open, Instant signal, Instant now) {
		// Age counts up to the signal, or the wait itself would make any answer old
		Instant old = signal.minus(this.progress.settings().timeout());
		// While a task runs, a silent stream may be waiting for that task's result
		Instant quiet = this.pendingAnswers.hasTasks() ? Instant.MIN : now.minus(ConnectionDeadlines.SILENCE);
		Map<StreamEndpoint, Integer> oldOrQuiet = new HashMap<>();
		open.forEach((stream, request) -> {
			if (request.started().isBefore(old)
					|| (request.isGet() && request.started().isBefore(quiet) && !stream.hasSentDataSince(quiet))) {
				oldOrQuiet.merge(stream.endpoint(), 1, Integer::sum);
			}
		});
		for (EventStream stream : open.keySet()) {
			stream.setSubscription(this.endTimes.containsKey(stream)
					|| stream.endpoint().servesSubscriptions(oldOrQuiet.getOrDefault(stream.endpoint(), 0)));
		}
	}

	private void scheduleEnds(Set<EventStream> open, ConnectionDeadlines deadlines, Instant now) {
		List<EventStream> waiting = open.stream()
			.filter((stream) -> stream.isSubscription() && !this.endTimes.containsKey(stream))
			.toList();
		if (!waiting.isEmpty() && this.pendingAnswers.find(deadlines, now) == PendingAnswers.Source.NONE) {
			for (EventStream stream : waiting) {
				this.endTimes.put(stream,
						deadlines.endOf(stream.hasSentDataSince(now.minus(ConnectionDeadlines.RECENTLY)), now));
			}
		}
	}

	private void endThoseDue(Map<EventStream, TrackedRequest> open, ConnectionDeadlines deadlines, Instant now) {
		Instant timeUp = (this.timeout != null)
				? Durations.min(deadlines.start().plus(this.timeout), deadlines.lastCall()) : deadlines.lastCall();
		List<TrackedRequest> answers = new ArrayList<>();
		List<TrackedRequest> unknown = new ArrayList<>();
		open.forEach((stream, request) -> {
			Instant endedAt = stream.ended();
			if (endedAt == null && !now.isBefore(Durations.min(timeUp, this.endTimes.getOrDefault(stream, timeUp)))) {
				if (this.timeout == null && !stream.isSubscription()) {
					(stream.endpoint().servesAnswers() ? answers : unknown).add(request);
				}
				end(stream);
			}
			else if (endedAt != null && deadlines.isCloseOverdue(endedAt, now)) {
				this.dropped.incrementAndGet();
				stream.drop();
			}
		});
		report(answers, unknown, now);
	}

	private void end(EventStream stream) {
		this.ended.incrementAndGet();
		try {
			stream.end();
		}
		catch (IllegalStateException ex) {
			// The request has just ended by itself, and the container has recycled it
		}
	}

	private void report(List<TrackedRequest> answers, List<TrackedRequest> unknown, Instant now) {
		if (!answers.isEmpty()) {
			String text = "has " + answers.size() + " in the middle of an answer: "
					+ TrackedRequest.describe(answers, now);
			this.progress.fail(new Failure.Abandoned(NAME, group(), this.progress.deadlines().elapsed(),
					new DrainBacklog(answers.size(), text, List.of(), ADVICE), Map.of()));
		}
		if (!unknown.isEmpty()) {
			String text = "event streams that were cut and may have had more to send: "
					+ TrackedRequest.describe(unknown, now);
			this.progress.findings().add(NAME, group(), new Doubt(text, ADVICE));
		}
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
		return Map.of("ended stream", this.ended.get(), "dropped client", this.dropped.get());
	}

}
