package dev.drain.internal.web;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

import dev.drain.DrainBacklog;
import dev.drain.internal.engine.Doubt;

/**
 * Says what a drain would make of the requests that are in flight, and ends none.
 */
public final class RequestForecast {

	private final List<TrackedRequest> answers = new ArrayList<>();

	private final List<TrackedRequest> unknownStreams = new ArrayList<>();

	private final List<TrackedRequest> subscriptions = new ArrayList<>();

	private final Requests requests;

	private final Streams streams;

	private final Instant now;

	public RequestForecast(Requests requests, Streams streams, Instant now) {
		this.requests = requests;
		this.streams = streams;
		this.now = now;
		List<TrackedRequest> inFlight = requests.inFlight();
		inFlight.sort(Comparator.comparing(TrackedRequest::started));
		streams.findSubscriptions(inFlight);
		for (TrackedRequest request : inFlight) {
			EventStream stream = request.stream();
			if (!request.isAnswer() || (stream != null && streams.hasTimeout())) {
				this.subscriptions.add(request);
			}
			else if (stream != null && !stream.endpoint().servesAnswers()) {
				this.unknownStreams.add(request);
			}
			else if (requests.isAwaited(request)) {
				this.answers.add(request);
			}
		}
	}

	/**
	 * Return the requests that a drain would wait for.
	 * @return the requests, if there are any
	 */
	public Optional<DrainBacklog> awaited() {
		return this.answers.isEmpty() ? Optional.empty() : Optional.of(this.requests.backlogOf(this.answers));
	}

	public Optional<Doubt> doubt() {
		return this.unknownStreams.isEmpty() ? Optional.empty() : Optional
			.of(this.streams.doubtOf("event streams that may have more to send: ", this.unknownStreams, this.now));
	}

	/**
	 * Return the subscriptions and long polls, which a drain would end.
	 * @return their description, if there are any
	 */
	public Optional<String> subscriptions() {
		return this.subscriptions.isEmpty() ? Optional.empty()
				: Optional.of(TrackedRequest.describe(this.subscriptions, this.now));
	}

}
