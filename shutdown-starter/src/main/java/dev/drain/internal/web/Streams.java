package dev.drain.internal.web;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

import org.jspecify.annotations.Nullable;

import dev.drain.DrainGroup;
import dev.drain.internal.policy.Backlog;
import dev.drain.internal.policy.Budget;
import dev.drain.internal.policy.Progress;
import dev.drain.internal.policy.Resource;

/**
 * Decides when to end each event stream. They are requests too, and are awaited as such.
 */
public final class Streams implements Resource {

	private final Requests requests;

	private final Progress progress;

	private final @Nullable Duration timeout;

	private final AtomicLong ended = new AtomicLong();

	private final AtomicLong dropped = new AtomicLong();

	public Streams(Requests requests, Progress progress, @Nullable Duration timeout) {
		this.requests = requests;
		this.progress = progress;
		this.timeout = timeout;
		requests.whileDraining(this::endThoseDue);
	}

	private void endThoseDue(Patience patience, Instant now) {
		Instant timeUp = (this.timeout != null) ? Budget.min(patience.start().plus(this.timeout), patience.lastCall())
				: patience.lastCall();
		for (TrackedRequest request : this.requests.inFlight()) {
			EventStream stream = request.stream();
			if (stream == null || stream.isDropped()) {
				continue;
			}
			Instant endedAt = stream.ended();
			if (endedAt == null && (!now.isBefore(timeUp) || isSubscription(request, stream, patience, now))) {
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

	/**
	 * Any other stream may be an answer in progress, such as a model's tokens.
	 */
	private boolean isSubscription(TrackedRequest request, EventStream stream, Patience patience, Instant now) {
		return request.isGet() && request.started().plus(this.progress.settings().timeout()).isBefore(patience.start())
				&& !now.isBefore(stream.lastEvent().plus(Patience.SILENCE));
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
