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
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;

import dev.drain.DrainBacklog;
import dev.drain.DrainGroup;
import dev.drain.Drainable;
import dev.drain.internal.engine.Callers;
import dev.drain.internal.engine.Deadlines;
import dev.drain.internal.engine.Delay;
import dev.drain.internal.engine.Progress;
import dev.drain.internal.engine.Settings;
import dev.drain.internal.executors.PeriodicTasks;
import dev.drain.internal.process.ManagedProcess;
import dev.drain.internal.support.Durations;
import dev.drain.internal.support.InFlight;
import dev.drain.internal.support.Poll;
import dev.drain.internal.web.netty.QuietPeriod;

/**
 * The requests in flight, whatever the server.
 */
public final class Requests implements Drainable {

	public static final String NAME = "requests";

	/**
	 * Plain Spring Boot polls for the end of the requests, so it lives about this much
	 * longer.
	 */
	private static final Duration BOOT_LAG = Duration.ofMillis(250);

	private final Map<String, EndpointHistory> endpoints = new ConcurrentHashMap<>();

	private final AtomicLong orphans = new AtomicLong();

	private final InFlight<TrackedRequest> inFlight = new InFlight<>();

	private final LongAdder finished = new LongAdder();

	private final List<BiConsumer<ConnectionDeadlines, Instant>> sweeps = new CopyOnWriteArrayList<>();

	private final AtomicReference<Instant> lastArrival = new AtomicReference<>(Delay.NEVER);

	private final ManagedProcess process;

	private final Supplier<Settings> settings;

	private final Deadlines deadlines;

	private final Progress progress;

	private final Callers callers;

	private final EmbeddedServer server;

	private final PeriodicTasks periodicTasks;

	private volatile boolean counting;

	public Requests(ManagedProcess process, Supplier<Settings> settings, Deadlines deadlines, Progress progress,
			Callers callers, EmbeddedServer server, PeriodicTasks periodicTasks) {
		this.process = process;
		this.settings = settings;
		this.deadlines = deadlines;
		this.progress = progress;
		this.callers = callers;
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
			LongLivedResponse response = (stream != null) ? stream : request.poll();
			if (response != null) {
				count(request, response);
			}
			if (stream == null && this.counting) {
				this.finished.increment();
			}
			untrack.run();
		};
	}

	/**
	 * Note how a request has been handled during a drain, which shows whether it is
	 * traffic.
	 * @param handler Spring's handler for it, if any
	 */
	public void noteHandled(TrackedRequest request, @Nullable Object handler, int status, @Nullable String userAgent) {
		if (!Probes.include(request.path(), handler, status, userAgent)) {
			this.lastArrival.accumulateAndGet(request.started(), Durations::max);
		}
		request.markHandled();
	}

	/**
	 * Return when the latest request arrived that is not known to be a probe.
	 */
	public Instant lastArrival() {
		// In this order, a request that is handled meanwhile is not missed
		Instant unhandled = this.inFlight.list()
			.stream()
			.filter((request) -> !request.isHandled())
			.map(TrackedRequest::started)
			.reduce(Delay.NEVER, Durations::max);
		return Durations.max(unhandled, Objects.requireNonNull(this.lastArrival.get()));
	}

	private void count(TrackedRequest request, LongLivedResponse response) {
		if (response.behavesLikeASubscription(this.deadlines.hasOutlivedTheTimeout(request.started()))) {
			response.endpoint().countSubscription();
		}
		else if (response.hasFinishedByItself()) {
			response.endpoint().countFinished();
		}
	}

	/**
	 * Return whether the current thread is serving another request for the same path, as
	 * when a second browser tab makes the application complete the first one's stream.
	 */
	public boolean isBeingReplaced(TrackedRequest request) {
		return this.inFlight.list()
			.stream()
			.anyMatch((other) -> other != request && other.thread() == Thread.currentThread()
					&& other.hasSamePathAs(request));
	}

	/**
	 * Note that a request is an event stream.
	 * @param pattern the pattern of its endpoint, if known. A path would not do, since
	 * clients choose those
	 */
	public EventStream stream(TrackedRequest request, @Nullable Object pattern, Runnable end) {
		EventStream stream = new EventStream(this.process, historyOf("stream", request, pattern), end);
		request.becomes(stream);
		return stream;
	}

	/**
	 * Note that a request is suspended, and has sent nothing.
	 * @param pattern the pattern of its endpoint, if known
	 * @param awaitsAnEvent whether its handler is of the kind that long polls have
	 * @param end ends it with the answer that a client expects
	 */
	public void suspend(TrackedRequest request, @Nullable Object pattern, boolean awaitsAnEvent, Runnable end) {
		request.becomes(new LongPoll(this.process, historyOf("poll", request, pattern), awaitsAnEvent, end));
	}

	private EndpointHistory historyOf(String kind, TrackedRequest request, @Nullable Object pattern) {
		request.mapsTo(pattern);
		// Without a pattern, as on a gateway, a GET request is judged alone
		return (pattern == null && request.isGet()) ? new EndpointHistory() : this.endpoints
			.computeIfAbsent(kind + (request.isGet() ? " GET " : " ") + pattern, (key) -> new EndpointHistory());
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
			request.refresh();
		}
		return requests;
	}

	boolean awaits(Predicate<TrackedRequest> kind) {
		return inFlight().stream().anyMatch((request) -> kind.test(request) && isAwaited(request));
	}

	public boolean isDraining() {
		return this.progress.hasBegun();
	}

	/**
	 * Have an action run repeatedly for as long as requests are awaited.
	 */
	void whileDraining(BiConsumer<ConnectionDeadlines, Instant> sweep) {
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
		ConnectionDeadlines deadlines = new ConnectionDeadlines(this.process.now(), this.deadlines.elapsed(), timeLeft);
		// First, or a client whose stream is ended would connect again
		this.server.closePort();
		Poll.whileTrue(() -> isServing(TrackedRequest::isOrdinary, deadlines));
		if (awaits((request) -> true)) {
			// A periodic heartbeat would make a subscription pass for an answer
			awaitLastFlushes(deadlines);
			this.periodicTasks.endWithWeb();
		}
		Poll.whileTrue(() -> isServing((request) -> true, deadlines));
		if (!inFlight().isEmpty() || this.orphans.get() > 0) {
			this.server.giveUp(true);
		}
		awaitLastFlushes(deadlines);
	}

	/**
	 * A request may have left something in a buffer. So the periodic tasks that plain
	 * Spring Boot would have lived to run once more get that run.
	 */
	private void awaitLastFlushes(ConnectionDeadlines deadlines) throws InterruptedException {
		Duration lag = (this.finished.sum() > 0) ? BOOT_LAG : Duration.ZERO;
		Duration longest = this.periodicTasks.untilNextRuns(lag, this.server.isNetty() ? QuietPeriod.DEFAULT : lag);
		if (!longest.isZero()) {
			// The scheduler's thread has to wake up too
			Duration untilLastCall = Duration.between(this.process.now(), deadlines.lastCall());
			TimeUnit.NANOSECONDS.sleep(Durations.min(longest.plusMillis(50), untilLastCall).toNanos());
		}
	}

	// So that streams have all of the phase, and a moment to end in
	@Override
	public Duration drainLimit(Duration phase) {
		return phase.plus(ConnectionDeadlines.LONGEST_MARGIN);
	}

	private boolean isServing(Predicate<TrackedRequest> kind, ConnectionDeadlines deadlines) {
		for (BiConsumer<ConnectionDeadlines, Instant> sweep : this.sweeps) {
			sweep.accept(deadlines, this.process.now());
		}
		List<TrackedRequest> requests = inFlight();
		int others = (int) requests.stream().filter((request) -> !(kind.test(request) && isAwaited(request))).count();
		return this.server.closeIdle(others) || others < requests.size();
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
		return backlogOf(requests);
	}

	DrainBacklog backlogOf(List<TrackedRequest> requests) {
		String text = TrackedRequest.describe(requests, this.process.now());
		return new DrainBacklog(requests.size(), "has " + requests.size() + " in flight: " + text, threadsOf(requests),
				adviceFor(requests));
	}

	private String adviceFor(List<TrackedRequest> requests) {
		List<TrackedRequest> polls = requests.stream()
			.filter((request) -> request.longLived() instanceof LongPoll)
			.toList();
		return "If a request is stuck, give what it waits for a timeout" + (polls.isEmpty() ? "" : ". Set "
				+ this.settings.get().subscribing(TrackedRequest.patternsOf(polls)) + " if it is a long poll");
	}

	/**
	 * Return the path pattern of each request that waits for an event, as long polls do.
	 * @return the patterns, one for each request
	 */
	public List<String> patternsOfLikelyLongPolls() {
		return inFlight().stream()
			.filter((request) -> request.longLived() instanceof LongPoll poll && poll.behavesLikeASubscription(true))
			.map(TrackedRequest::pathPattern)
			.toList();
	}

	@Override
	public void onDrainGivenUp(boolean dropWork) {
		this.counting = false;
		giveUpOnServer();
		if (dropWork) {
			this.callers.interruptOthers(threadsOf(inFlight()));
		}
	}

	void giveUpOnServer() {
		// After a phase timeout that the user has set, the server waits as it would
		// without the starter
		this.server.giveUp(this.settings.get().phaseTimeout(group()) == null || this.deadlines.isPastCutOff(null));
	}

	private static List<Thread> threadsOf(List<TrackedRequest> requests) {
		return requests.stream().map(TrackedRequest::thread).filter(Objects::nonNull).toList();
	}

	@Override
	public Map<String, Long> drainTally() {
		return Map.of("request", this.finished.sum());
	}

}
