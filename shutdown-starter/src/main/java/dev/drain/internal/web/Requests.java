package dev.drain.internal.web;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;

import org.jspecify.annotations.Nullable;

import dev.drain.DrainBacklog;
import dev.drain.DrainGroup;
import dev.drain.Drainable;
import dev.drain.internal.engine.Budget;
import dev.drain.internal.engine.Callers;
import dev.drain.internal.engine.Engine;
import dev.drain.internal.engine.Progress;
import dev.drain.internal.process.ManagedProcess;
import dev.drain.internal.support.InFlight;
import dev.drain.internal.support.Poll;
import dev.drain.internal.threads.PeriodicTasks;
import dev.drain.internal.web.netty.QuietPeriod;

/**
 * The requests in flight, whatever the server.
 */
public final class Requests implements Drainable {

	public static final String NAME = "requests";

	/**
	 * Stock Spring Boot polls for the end of the requests, so it lives about this much
	 * longer.
	 */
	private static final Duration STOCK_LAG = Duration.ofMillis(250);

	private final Map<String, StreamEndpoint> endpoints = new ConcurrentHashMap<>();

	private final AtomicLong orphans = new AtomicLong();

	private final InFlight<TrackedRequest> inFlight = new InFlight<>();

	private final LongAdder finished = new LongAdder();

	private final List<BiConsumer<Patience, Instant>> sweeps = new CopyOnWriteArrayList<>();

	private final ManagedProcess process;

	private final Progress progress;

	private final Callers callers;

	private final EmbeddedServer server;

	private final PeriodicTasks periodicTasks;

	private volatile boolean counting;

	public Requests(Engine engine, EmbeddedServer server, PeriodicTasks periodicTasks) {
		this.process = engine.process();
		this.progress = engine.progress();
		this.callers = engine.callers();
		this.periodicTasks = periodicTasks;
		this.server = server;
	}

	public TrackedRequest create(String method, String path) {
		return new TrackedRequest(method, path, this.process.now());
	}

	/**
	 * Track a request.
	 * @return an action to run once when it has ended
	 */
	public Runnable track(TrackedRequest request) {
		Runnable untrack = this.inFlight.add(request);
		return () -> {
			EventStream stream = request.stream();
			if (stream != null) {
				stream.endpoint().note(request, stream, this.process.now(), this.progress.settings().timeout());
			}
			else if (this.counting) {
				this.finished.increment();
			}
			untrack.run();
		};
	}

	/**
	 * Note that a request is an event stream.
	 * @param pattern the pattern of its endpoint, if known. A path would not do, since
	 * clients choose those
	 */
	public EventStream stream(TrackedRequest request, @Nullable Object pattern, Runnable end) {
		StreamEndpoint endpoint = (pattern != null) ? this.endpoints.computeIfAbsent(
				(request.isGet() ? "GET " : "") + pattern, (key) -> new StreamEndpoint()) : new StreamEndpoint();
		EventStream stream = new EventStream(this.process, endpoint, end);
		request.becomes(stream);
		return stream;
	}

	/**
	 * Count requests that have ended for good, though the server has not said so.
	 */
	public void countOrphans(int change) {
		this.orphans.addAndGet(change);
	}

	List<TrackedRequest> inFlight() {
		List<TrackedRequest> requests = this.inFlight.list();
		for (TrackedRequest request : requests) {
			request.look();
		}
		return requests;
	}

	/**
	 * Return whether a request is awaited whose answer may travel on a subscription or a
	 * WebSocket.
	 */
	boolean mayNeedChannels() {
		for (TrackedRequest request : inFlight()) {
			if (!request.isChannel() && isAwaited(request)) {
				return !this.progress.settings().ignores(NAME);
			}
		}
		return false;
	}

	public boolean isDraining() {
		return this.progress.hasBegun();
	}

	/**
	 * Have something looked after for as long as requests are awaited.
	 */
	void whileDraining(BiConsumer<Patience, Instant> sweep) {
		this.sweeps.add(sweep);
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
	public void stopIntake() {
		// The port stays open for the beans in higher phases, which may be deregistering
		this.counting = true;
	}

	@Override
	public void drain(Duration timeLeft) throws InterruptedException {

		Patience patience = new Patience(this.process.now(), timeLeft);
		// First, or a client whose stream is ended would connect again
		this.server.closePort();
		Poll.whileTrue(() -> isServing(patience));
		if (!inFlight().isEmpty() || this.orphans.get() > 0) {
			this.server.stopWaiting();
		}
		Duration untilLastCall = Duration.between(this.process.now(), patience.lastCall());
		TimeUnit.NANOSECONDS.sleep(Budget.min(untilLastFlushes(), untilLastCall).toNanos());
	}

	/**
	 * A request may have left something in a buffer. So the periodic tasks that stock
	 * would have lived to run once more get that turn.
	 */
	private Duration untilLastFlushes() {
		Duration lag = (this.finished.sum() > 0) ? STOCK_LAG : Duration.ZERO;
		Duration longest = this.periodicTasks.untilNextRuns(lag, this.server.isNetty() ? QuietPeriod.STOCK : lag);
		// Its thread has to wake up too
		return longest.isZero() ? longest : longest.plusMillis(50);
	}

	// So that streams have all of the phase, and a moment to end in
	@Override
	public Duration drainLimit(Duration phase) {
		return phase.plus(Patience.LONGEST_MARGIN);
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

	boolean isAwaited(TrackedRequest request) {
		EventStream stream = request.stream();
		return (stream == null || !stream.isDropped()) && !this.callers.include(request.thread());
	}

	@Override
	public boolean needsDraining(int left) {
		return false;
	}

	@Override
	public int remaining() {
		return (int) inFlight().stream().filter((request) -> request.stream() == null).count();
	}

	@Override
	public DrainBacklog drainBacklog() {
		List<TrackedRequest> requests = inFlight();
		if (requests.isEmpty()) {
			return new DrainBacklog(1, "has a connection that the server is still busy with", List.of());
		}
		requests.sort(Comparator.comparing(TrackedRequest::started));

		String text = TrackedRequest.describe(requests, this.process.now());
		return new DrainBacklog(requests.size(), "has " + requests.size() + " in flight: " + text, threadsOf(requests));
	}

	@Override
	public void onDrainGivenUp(boolean dropWork) {
		this.counting = false;
		this.server.stopWaiting();
		if (dropWork) {
			this.callers.interruptOthers(threadsOf(inFlight()));
		}
	}

	private static List<Thread> threadsOf(List<TrackedRequest> requests) {
		return requests.stream().map(TrackedRequest::thread).filter(Objects::nonNull).toList();
	}

	@Override
	public Map<String, Long> drainTally() {
		return Map.of("request", this.finished.sum());
	}

}
