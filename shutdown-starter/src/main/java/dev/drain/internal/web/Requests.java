package dev.drain.internal.web;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;

import dev.drain.DrainGroup;
import dev.drain.ProcessWrapper;
import dev.drain.internal.policy.Backlog;
import dev.drain.internal.policy.Callers;
import dev.drain.internal.policy.InFlight;
import dev.drain.internal.policy.Poll;
import dev.drain.internal.policy.Progress;
import dev.drain.internal.policy.Resource;

/**
 * The requests in flight, whatever the server.
 */
public final class Requests implements Resource {

	private final InFlight<TrackedRequest> inFlight = new InFlight<>();

	private final LongAdder finished = new LongAdder();

	private final ProcessWrapper process;

	private final Progress progress;

	private final Callers callers;

	private final EmbeddedServer server;

	private volatile boolean counting;

	public Requests(ProcessWrapper process, Progress progress, Callers callers, EmbeddedServer server) {
		this.process = process;
		this.progress = progress;
		this.callers = callers;
		this.server = server;
	}

	TrackedRequest create(String method, String path) {
		return new TrackedRequest(method, path, this.process.now());
	}

	/**
	 * Track a request.
	 * @return an action to run once when it has ended
	 */
	Runnable track(TrackedRequest request) {
		Runnable untrack = this.inFlight.add(request);
		return () -> {
			if (this.counting) {
				this.finished.increment();
			}
			untrack.run();
		};
	}

	boolean isDraining() {
		return this.progress.hasBegun();
	}

	@Override
	public String name() {
		return "requests";
	}

	@Override
	public DrainGroup group() {
		return DrainGroup.WEB;
	}

	@Override
	public void stopIntake() {
		// The port stays open for the beans in higher phases, which may be deregistering
		this.counting = true;
	}

	@Override
	public void drain(Duration timeLeft) throws InterruptedException {
		if (!this.server.isGraceful()) {
			return;
		}
		this.server.closePort();
		Poll.whileTrue(this::isServing);
		if (!this.inFlight.list().isEmpty()) {
			// One of them is the caller
			this.server.stopWaiting();
		}
	}

	private boolean isServing() {
		List<TrackedRequest> requests = this.inFlight.list();
		int callers = 0;
		while (callers < requests.size() && this.callers.include(requests.get(callers).thread())) {
			callers++;
		}
		return this.server.closeIdle(callers) || callers < requests.size();
	}

	@Override
	public int remaining() {
		return this.inFlight.list().size();
	}

	@Override
	public Backlog backlog() {
		List<TrackedRequest> requests = this.inFlight.list();
		if (requests.isEmpty()) {
			return new Backlog(1, "has a connection that the server is still busy with", List.of());
		}
		requests.sort(Comparator.comparing(TrackedRequest::started));
		List<TrackedRequest> oldest = requests.subList(0, Math.min(requests.size(), Backlog.SHOWN));
		Instant now = this.process.now();
		String text = oldest.stream().map((request) -> request.describe(now)).collect(Collectors.joining(", "));
		return new Backlog(requests.size(), "has " + requests.size() + " in flight: " + text, threadsOf(oldest));
	}

	@Override
	public void abandon() {
		this.counting = false;
		this.server.stopWaiting();
		// So that they let go of their connections and locks before the stores close
		threadsOf(this.inFlight.list()).stream()
			.filter((thread) -> !this.callers.include(thread))
			.forEach(Thread::interrupt);
	}

	private static List<Thread> threadsOf(List<TrackedRequest> requests) {
		return requests.stream().map(TrackedRequest::thread).filter(Objects::nonNull).toList();
	}

	@Override
	public Map<String, Long> tally() {
		return Map.of("request", this.finished.sum());
	}

}
