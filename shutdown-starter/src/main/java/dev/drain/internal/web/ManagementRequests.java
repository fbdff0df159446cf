package dev.drain.internal.web;

import java.time.Duration;
import java.util.Set;

import dev.drain.DrainBacklog;
import dev.drain.DrainGroup;
import dev.drain.Drainable;
import dev.drain.internal.support.Poll;

/**
 * The requests on a separate management port. That port stays open, so only those are
 * awaited that plain Spring Boot would have taken: the ones in flight once {@code web} is
 * over.
 */
public final class ManagementRequests implements Drainable {

	private final Requests requests;

	public ManagementRequests(Requests requests) {
		this.requests = requests;
	}

	@Override
	public String drainName(String beanName) {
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
	public boolean needsDraining(int left) {
		return false;
	}

	@Override
	public int remaining() {
		return this.requests.remaining();
	}

	@Override
	public DrainBacklog drainBacklog() {
		return this.requests.drainBacklog();
	}

}
