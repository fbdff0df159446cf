package dev.drain.internal.web;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;

import dev.drain.DrainGroup;
import dev.drain.ProcessWrapper;
import dev.drain.internal.policy.Backlog;
import dev.drain.internal.policy.Callers;
import dev.drain.internal.policy.InFlight;
import dev.drain.internal.policy.Poll;
import dev.drain.internal.policy.Resource;

/**
 * The open WebSockets. Once the requests have been answered, each gets the answer to the
 * message being handled, and then close code 1001.
 */
public final class WebSockets implements Resource {

	private final InFlight<TrackedSocket> open = new InFlight<>();

	private final Set<TrackedSocket> dropped = ConcurrentHashMap.newKeySet();

	private final Queue<Runnable> chores = new ConcurrentLinkedQueue<>();

	private final AtomicLong choresBegun = new AtomicLong();

	private final AtomicLong closed = new AtomicLong();

	private final AtomicLong refused = new AtomicLong();

	private final ProcessWrapper process;

	private final Callers callers;

	private final EmbeddedServer server;

	private final Requests requests;

	private volatile boolean closing;

	private long choresBegunBefore = -1;

	public WebSockets(ProcessWrapper process, Callers callers, EmbeddedServer server, Requests requests) {
		this.process = process;
		this.callers = callers;
		this.server = server;
		this.requests = requests;
		// A handshake in flight may yet open one
		requests.whileDraining(this::sweep);
	}

	/**
	 * Track a socket.
	 * @return an action to run when it has closed
	 */
	Runnable track(TrackedSocket socket) {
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
	void refuseMessage() {
		this.refused.incrementAndGet();
	}

	@Override
	public String name() {
		return "websockets";
	}

	@Override
	public DrainGroup group() {
		return DrainGroup.WEB;
	}

	@Override
	public void drain(Duration timeLeft) throws InterruptedException {
		if (this.server.isGraceful()) {
			Patience patience = new Patience(this.process.now(), timeLeft);
			this.server.closePort();
			Poll.whileTrue(() -> {
				sweep(patience, this.process.now());
				return isBusy();
			});
		}
	}

	private synchronized void sweep(Patience patience, Instant now) {
		if (!this.closing && now.isBefore(patience.lastCall()) && this.requests.mayNeedChannels()) {
			return;
		}
		this.closing = true;
		for (TrackedSocket socket : awaited()) {
			TrackedSocket.Step step = this.dropped.contains(socket) ? TrackedSocket.Step.WAIT
					: socket.advance(patience, now);
			if (step == TrackedSocket.Step.CLOSE) {
				this.closed.incrementAndGet();
				this.chores.add(socket::close);
			}
			else if (step == TrackedSocket.Step.DROP) {
				this.dropped.add(socket);
				this.process.spawn("drain-websocket", socket::drop);
			}
		}
		// One thread gets through thousands. Another joins in whenever they are all
		// stuck.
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
	public boolean isBusy() {
		return this.server.isGraceful() && !awaited().isEmpty();
	}

	@Override
	public int remaining() {
		return (int) this.open.list().stream().filter((socket) -> !socket.isGone()).count();
	}

	@Override
	public Backlog backlog() {
		List<TrackedSocket> sockets = awaited();
		String paths = sockets.stream()
			.map(TrackedSocket::path)
			.distinct()
			.limit(Backlog.SHOWN)
			.collect(Collectors.joining(", "));
		return new Backlog(sockets.size(), "has " + sockets.size() + " open: " + paths,
				sockets.stream().map(TrackedSocket::thread).filter(Objects::nonNull).toList());
	}

	@Override
	public Duration stockWait(Duration phase) {
		return this.requests.stockWait(phase);
	}

	@Override
	public void stopWaiting() {
		this.server.stopWaiting();
	}

	@Override
	public void abandon() {
		stopWaiting();
		backlog().threads().forEach(Thread::interrupt);
	}

	@Override
	public Map<String, Long> tally() {
		return Map.of("closed WebSocket", this.closed.get(), "dropped client", (long) this.dropped.size(),
				"refused message", this.refused.get());
	}

}
