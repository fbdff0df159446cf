package dev.drain.internal.web;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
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

	private final List<BiConsumer<Patience, Instant>> sweeps = new CopyOnWriteArrayList<>();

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
			if (this.counting && request.stream() == null) {
				this.finished.increment();
			}
			untrack.run();
		};
	}

	EventStream stream(TrackedRequest request, Runnable end) {
		EventStream stream = new EventStream(this.process, end);
		request.becomes(stream);
		return stream;
	}

	List<TrackedRequest> inFlight() {
		return this.inFlight.list();
	}

	boolean isDraining() {
		return this.progress.hasBegun();
	}

	/**
	 * Have something looked after for as long as requests are awaited.
	 */
	void whileDraining(BiConsumer<Patience, Instant> sweep) {
		this.sweeps.add(sweep);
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
		Patience patience = new Patience(this.process.now(), timeLeft);
		// First, or a client whose stream is ended would connect again
		this.server.closePort();
		Poll.whileTrue(() -> isServing(patience));
		if (!inFlight().isEmpty()) {
			this.server.stopWaiting();
		}
	}

	private boolean isServing(Patience patience) {
		for (BiConsumer<Patience, Instant> sweep : this.sweeps) {
			sweep.accept(patience, this.process.now());
		}
		List<TrackedRequest> requests = inFlight();
		int notAwaited = 0;
		while (notAwaited < requests.size() && !isAwaited(requests.get(notAwaited))) {
			notAwaited++;
		}
		return this.server.closeIdle(notAwaited) || notAwaited < requests.size();
	}

	private boolean isAwaited(TrackedRequest request) {
		EventStream stream = request.stream();
		return (stream == null || !stream.isDropped()) && !this.callers.include(request.thread());
	}

	@Override
	public int remaining() {
		return (int) inFlight().stream().filter((request) -> request.stream() == null).count();
	}

	@Override
	public Backlog backlog() {
		List<TrackedRequest> requests = inFlight();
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
		this.callers.interruptOthers(threadsOf(inFlight()));
	}

	private static List<Thread> threadsOf(List<TrackedRequest> requests) {
		return requests.stream().map(TrackedRequest::thread).filter(Objects::nonNull).toList();
	}

	@Override
	public Map<String, Long> tally() {
		return Map.of("request", this.finished.sum());
	}

}
