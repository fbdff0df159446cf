package dev.drain.internal.web;

import java.time.Duration;
import java.util.Set;

import dev.drain.DrainGroup;
import dev.drain.internal.policy.Backlog;
import dev.drain.internal.policy.Poll;
import dev.drain.internal.policy.Resource;

/**
 * The requests on a separate management port. That port stays open, so only those are
 * awaited that stock Spring Boot would have taken: the ones in flight once {@code web} is
 * over.
 */
public final class ManagementRequests implements Resource {

	private final Requests requests;

	public ManagementRequests(Requests requests) {
		this.requests = requests;
	}

	@Override
	public String name() {
		return "managementRequests";
	}

	@Override
	public DrainGroup group() {
		return DrainGroup.WORKERS;
	}

	@Override
	public void drain(Duration timeLeft) throws InterruptedException {
		Set<TrackedRequest> taken = Set.copyOf(this.requests.inFlight());
		Poll.whileTrue(() -> this.requests.inFlight()
			.stream()
			.anyMatch((request) -> taken.contains(request) && request.stream() == null
					&& this.requests.isAwaited(request)));
	}

	@Override
	public int remaining() {
		return this.requests.remaining();
	}

	@Override
	public Backlog backlog() {
		return this.requests.backlog();
	}

}
