package dev.drain.internal.web;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;

import org.jspecify.annotations.Nullable;

import dev.drain.DrainGroup;
import dev.drain.internal.policy.Backlog;
import dev.drain.internal.policy.Budget;
import dev.drain.internal.policy.Periodic;
import dev.drain.internal.policy.Progress;
import dev.drain.internal.policy.Resource;
import dev.drain.internal.policy.Settings;

/**
 * Decides when to end each event stream. They are requests too, and are awaited as such.
 */
public final class Streams implements Resource {

	private static final Duration LONGEST_WAIT_FOR_WORKERS = Duration.ofSeconds(5);

	private final Requests requests;

	private final Progress progress;

	private final @Nullable Duration timeout;

	private final AtomicLong ended = new AtomicLong();

	private final AtomicLong dropped = new AtomicLong();

	private volatile @Nullable Instant requestsEnded;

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
		boolean subscriptionsEnd = hasSubscriptions(inFlight, patience) && !mayCarryMore(now);
		for (TrackedRequest request : inFlight) {
			EventStream stream = request.stream();
			if (stream == null || stream.isDropped()) {
				continue;
			}
			Instant endedAt = stream.ended();
			if (endedAt == null && (!now.isBefore(timeUp) || (subscriptionsEnd && request.isSubscription()))) {
				this.ended.incrementAndGet();
				end(stream);
			}
			else if (endedAt != null && patience.isUsedUpBy(endedAt, now)) {
				this.dropped.incrementAndGet();
				stream.drop();
			}
		}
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
	 * get only so long, since a task may be what feeds the subscription for ever.
	 */
	private boolean mayCarryMore(Instant now) {
		if (this.requests.mayNeedChannels()) {
			this.requestsEnded = null;
			return true;
		}
		Instant requestsEnded = Objects.requireNonNullElse(this.requestsEnded, now);
		this.requestsEnded = requestsEnded;
		Settings settings = this.progress.settings();
		Duration wait = Budget.min(settings.timeout().dividedBy(5), LONGEST_WAIT_FOR_WORKERS);
		return now.isBefore(requestsEnded.plus(wait)) && this.progress.resources()
			.stream()
			.anyMatch((resource) -> resource.group() == DrainGroup.WORKERS && !(resource instanceof Periodic)
					&& !settings.ignores(resource) && resource.isWorking());
	}

	@Override
	public String name() {
		return "streams";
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
	public int remaining() {
		return (int) this.requests.inFlight().stream().filter((request) -> request.stream() != null).count();
	}

	@Override
	public Backlog backlog() {
		int open = remaining();
		return new Backlog(open, "has " + open + " open", List.of());
	}

	@Override
	public Map<String, Long> tally() {
		return Map.of("ended stream", this.ended.get(), "dropped client", this.dropped.get());
	}

}
