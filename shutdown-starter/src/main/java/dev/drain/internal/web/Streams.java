package dev.drain.internal.web;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;

import org.jspecify.annotations.Nullable;

import dev.drain.DrainBacklog;
import dev.drain.DrainGroup;
import dev.drain.Drainable;
import dev.drain.internal.engine.Budget;
import dev.drain.internal.engine.Failure;
import dev.drain.internal.engine.Progress;

/**
 * Decides when to end each event stream. They are requests too, and are awaited as such.
 */
public final class Streams implements Drainable {

	private static final String NAME = "streams";

	/**
	 * What has just been sent may still be on its way to the server's thread.
	 */
	private static final Duration LAST_EVENT = Duration.ofMillis(100);

	private final Requests requests;

	private final Progress progress;

	private final @Nullable Duration timeout;

	private final AtomicLong ended = new AtomicLong();

	private final AtomicLong dropped = new AtomicLong();

	private volatile @Nullable Instant requestsEnded;

	private volatile @Nullable Instant subscriptionsEnd;

	public Streams(Requests requests, Progress progress, @Nullable Duration timeout) {
		this.requests = requests;
		this.progress = progress;
		this.timeout = timeout;
		requests.whileDraining(this::endThoseDue);
	}

	private void endThoseDue(Patience patience, Instant now) {
		Instant timeUp = (this.timeout != null) ? Budget.min(patience.start().plus(this.timeout), patience.lastCall())
				: patience.lastCall();
		List<TrackedRequest> inFlight = this.requests.inFlight();
		if (hasSubscriptions(inFlight, patience) && this.subscriptionsEnd == null && !mayCarryMore(patience, now)) {
			this.subscriptionsEnd = now.plus(LAST_EVENT);
		}
		boolean subscriptionsEnd = !now.isBefore(Objects.requireNonNullElse(this.subscriptionsEnd, Instant.MAX));
		List<TrackedRequest> cut = new ArrayList<>();
		for (TrackedRequest request : inFlight) {
			EventStream stream = request.stream();
			if (stream == null || stream.isDropped()) {
				continue;
			}
			Instant endedAt = stream.ended();
			if (endedAt == null && (!now.isBefore(timeUp) || (subscriptionsEnd && request.isSubscription()))) {
				if (this.timeout == null && stream.endpoint().servesAnswers()) {
					cut.add(request);
				}
				this.ended.incrementAndGet();
				end(stream);
			}
			else if (endedAt != null && patience.isUsedUpBy(endedAt, now)) {
				this.dropped.incrementAndGet();
				stream.drop();
			}
		}
		if (!cut.isEmpty()) {
			fail(cut, now);
		}
	}

	private void fail(List<TrackedRequest> answers, Instant now) {
		String text = TrackedRequest.describe(answers, now);
		DrainBacklog backlog = new DrainBacklog(answers.size(),
				"has " + answers.size() + " in the middle of an answer: " + text, List.of(),
				"Allow more time, or set drain.web.streams.timeout if they may be ended");
		this.progress.fail(new Failure.Abandoned(NAME, group(), this.progress.elapsed(), backlog, Map.of()));
	}

	private static void end(EventStream stream) {
		try {
			stream.end();
		}
		catch (IllegalStateException ex) {
			// The request has just ended by itself, and the container has recycled it
		}
	}

	private boolean hasSubscriptions(List<TrackedRequest> inFlight, Patience patience) {
		boolean any = false;
		for (TrackedRequest request : inFlight) {
			EventStream stream = request.stream();
			if (stream != null) {
				stream.endpoint().note(request, stream, patience.start(), this.progress.settings().timeout());
				any |= request.isSubscription();
			}
		}
		return any;
	}

	/**
	 * An answer may come from another request, or from a task or a message in hand. Those
	 * get half of the time that is left, since a task may be what feeds the subscription
	 * for ever.
	 */
	private boolean mayCarryMore(Patience patience, Instant now) {
		if (this.requests.mayNeedChannels()) {
			this.requestsEnded = null;
			return true;
		}
		Instant requestsEnded = Objects.requireNonNullElse(this.requestsEnded, now);
		this.requestsEnded = requestsEnded;

		Duration wait = Duration.between(requestsEnded, patience.lastCall()).dividedBy(2);
		return now.isBefore(requestsEnded.plus(wait)) && this.progress.awaitedMembers()
			.stream()
			.anyMatch((member) -> member.group() == DrainGroup.WORKERS && member.isWorking());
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
