package dev.drain.internal.web;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Collectors;

import dev.drain.DrainBacklog;
import dev.drain.DrainGroup;
import dev.drain.Drainable;
import dev.drain.internal.engine.Callers;
import dev.drain.internal.engine.Deadlines;
import dev.drain.internal.engine.Doubt;
import dev.drain.internal.engine.Failure;
import dev.drain.internal.engine.Findings;
import dev.drain.internal.engine.Members;
import dev.drain.internal.engine.Settings;
import dev.drain.internal.process.ManagedProcess;
import dev.drain.internal.support.InFlight;
import dev.drain.internal.support.Poll;
import dev.drain.internal.web.TrackedSocket.Step;

/**
 * The open WebSockets. Once no {@linkplain PendingAnswers answer is pending}, each gets
 * the answer to the message being handled, and then close code 1001.
 */
public final class WebSockets implements Drainable {

	private static final String NAME = "websockets";

	private final InFlight<TrackedSocket> open = new InFlight<>();

	private final Set<TrackedSocket> dropped = ConcurrentHashMap.newKeySet();

	private final Queue<Runnable> chores = new ConcurrentLinkedQueue<>();

	private final AtomicLong choresBegun = new AtomicLong();

	private final AtomicLong closed = new AtomicLong();

	private final AtomicLong refused = new AtomicLong();

	private final ManagedProcess process;

	private final Callers callers;

	private final EmbeddedServer server;

	private final Requests requests;

	private final Supplier<Settings> settings;

	private final Deadlines deadlines;

	private final Members members;

	private final Findings findings;

	private final PendingAnswers pendingAnswers;

	private volatile boolean closing;

	private long choresBegunBefore = -1;

	public WebSockets(ManagedProcess process, Supplier<Settings> settings, Deadlines deadlines, Members members,
			Findings findings, Callers callers, EmbeddedServer server, Requests requests) {
		this.process = process;
		this.callers = callers;
		this.server = server;
		this.requests = requests;
		this.settings = settings;
		this.deadlines = deadlines;
		this.members = members;
		this.findings = findings;
		this.pendingAnswers = new PendingAnswers(requests, this.settings, this.members);
		// A handshake in flight may yet open one
		requests.whileDraining(this::sweep);
	}

	/**
	 * Track a socket.
	 * @return an action to run when it has closed
	 */
	public Runnable track(TrackedSocket socket) {
		Runnable untrack = this.open.add(socket);
		return () -> {
			// During a drain, the socket itself says when it is gone
			if (!this.closing) {
				untrack.run();
			}
		};
	}

	/**
	 * Count a message that arrived too late to be answered.
	 */
	public void refuseMessage() {
		this.refused.incrementAndGet();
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
	public void drain(Duration timeLeft) throws InterruptedException {
		if (this.server.isGraceful()) {
			ConnectionDeadlines deadlines = new ConnectionDeadlines(this.process.now(), this.deadlines.elapsed(),
					timeLeft);
			this.server.closePort();
			Poll.whileTrue(() -> {
				sweep(deadlines, this.process.now());
				return needsDraining(0);
			});
		}
	}

	private synchronized void sweep(ConnectionDeadlines deadlines, Instant now) {
		List<TrackedSocket> sockets = awaited();
		if (sockets.isEmpty()) {
			return;
		}
		PendingAnswers.Source pending = this.pendingAnswers.find(deadlines, now);
		this.closing = true;
		List<TrackedSocket> unanswered = new ArrayList<>();
		for (TrackedSocket socket : sockets) {
			Step step = this.dropped.contains(socket) ? Step.WAIT : socket.advance(pending, deadlines, now);
			if (step == Step.CLOSE_UNANSWERED) {
				unanswered.add(socket);
			}
			if (step == Step.CLOSE || step == Step.CLOSE_UNANSWERED) {
				this.closed.incrementAndGet();
				this.chores.add(socket::close);
			}
			else if (step == Step.DROP) {
				this.dropped.add(socket);
				this.process.spawn("drain-websocket", socket::drop);
			}
		}
		if (!unanswered.isEmpty() && !this.settings.get().ignores(NAME)) {
			this.findings.add(NAME, group(),
					new Doubt("WebSockets with a message unanswered: " + pathsOf(unanswered),
							this.settings.get().adviceToWaitLonger(group()), this.settings.get().ignoring(NAME),
							Doubt.Remedy.MORE_TIME));
		}
		startChores();
	}

	/**
	 * One thread closes thousands of sockets. Another joins in whenever all are blocked.
	 */
	private void startChores() {
		long begun = this.choresBegun.get();
		if (!this.chores.isEmpty() && (this.choresBegunBefore < 0 || begun - this.choresBegunBefore < 10)) {
			this.process.spawn("drain-websocket", this::doChores);
		}
		this.choresBegunBefore = this.chores.isEmpty() ? -1 : begun;
	}

	private void doChores() {
		for (Runnable chore = this.chores.poll(); chore != null; chore = this.chores.poll()) {
			this.choresBegun.incrementAndGet();
			chore.run();
		}
	}

	private List<TrackedSocket> awaited() {
		List<TrackedSocket> sockets = this.open.list();
		sockets.removeIf((socket) -> socket.isGone() || this.callers.include(socket.thread()));
		return sockets;
	}

	@Override
	public boolean needsDraining(int left) {
		return this.server.isGraceful() && !awaited().isEmpty();
	}

	@Override
	public int remaining() {
		return (int) this.open.list().stream().filter((socket) -> !socket.isGone()).count();
	}

	@Override
	public DrainBacklog drainBacklog() {
		List<TrackedSocket> sockets = awaited();
		return new DrainBacklog(sockets.size(), "has " + sockets.size() + " open: " + pathsOf(sockets),
				sockets.stream().map(TrackedSocket::thread).filter(Objects::nonNull).toList());
	}

	private static String pathsOf(List<TrackedSocket> sockets) {
		return sockets.stream()
			.map(TrackedSocket::path)
			.distinct()
			.limit(Failure.SHOWN)
			.collect(Collectors.joining(", "));
	}

	@Override
	public Duration drainLimit(Duration phase) {
		return this.requests.drainLimit(phase);
	}

	@Override
	public void onDrainGivenUp(boolean dropWork) {
		this.requests.giveUpOnServer();
		if (dropWork) {
			drainBacklog().threads().forEach(Thread::interrupt);
		}
	}

	@Override
	public Map<String, Long> drainTally() {
		return Map.of("closed WebSocket", this.closed.get(), "dropped client", (long) this.dropped.size(),
				"refused message", this.refused.get());
	}

}
