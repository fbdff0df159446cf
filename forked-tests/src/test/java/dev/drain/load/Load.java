package dev.drain.load;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import org.springframework.util.Assert;
import org.springframework.util.function.ThrowingConsumer;

import dev.drain.testing.Fixtures;
import dev.drain.testing.Http;
import dev.drain.web.RawClient;
import dev.drain.web.Transport;

/**
 * Posts orders to a loopback port on keep-alive connections, at a steady rate and with no
 * retries. It ends when it is closed, or after an hour.
 */
final class Load implements AutoCloseable {

	private static final Duration LONGEST = Duration.ofHours(1);

	private final Queue<Long> accepted = new ConcurrentLinkedQueue<>();

	private final AtomicLong failed = new AtomicLong();

	private final AtomicLong sent = new AtomicLong();

	private final List<Thread> clients = new ArrayList<>();

	private final long start = System.nanoTime();

	private volatile boolean closed;

	Load(int port, int connections, int perSecond) {
		for (int i = 0; i < connections; i++) {
			Thread client = new Thread(() -> post(port, 1_000_000_000L / perSecond));
			this.clients.add(client);
			client.start();
		}
	}

	/**
	 * Keep some subscriptions open as well. One that is cut counts as a failed request.
	 */
	Load subscribing(int port, int subscriptions) {
		for (int i = 0; i < subscriptions; i++) {
			Fixtures.daemon("subscriber", () -> {
				while (!this.closed) {
					if (Http.get(port, "/events")
						.handle((response, ex) -> ex != null || response.statusCode() != 200)
						.join()) {
						this.failed.incrementAndGet();
					}
					Fixtures.work(200);
				}
			});
		}
		return this;
	}

	private void post(int port, long interval) {
		RawClient client = null;
		while (!this.closed && System.nanoTime() - this.start < LONGEST.toNanos()) {
			LockSupport.parkNanos(this.start + this.sent.getAndIncrement() * interval - System.nanoTime());
			boolean reusable = false;
			try {
				client = (client != null) ? client : new RawClient(port, Transport.CLEAR);
				RawClient.Response response = client
					.send("POST /orders HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: 0\r\n\r\n")
					.read();
				reusable = !response.head().contains("connection: close");
				Assert.state(response.head().startsWith("http/1.1 200"), "Not accepted");
				this.accepted.add(Long.valueOf(response.body()));
			}
			catch (Exception ex) {
				this.failed.incrementAndGet();
			}
			client = reusable ? client : close(client);
		}
		close(client);
	}

	private static RawClient close(RawClient client) {
		Optional.ofNullable(client).ifPresent(ThrowingConsumer.of(RawClient::close));
		return null;
	}

	/**
	 * Return the orders that have been accepted since the last call.
	 */
	List<Long> takeAccepted() {
		return Stream.generate(this.accepted::poll).takeWhile(Objects::nonNull).collect(Collectors.toList());
	}

	long takeFailed() {
		return this.failed.getAndSet(0);
	}

	double perSecond() {
		return this.sent.get() * 1e9 / (System.nanoTime() - this.start);
	}

	@Override
	public void close() throws InterruptedException {
		this.closed = true;
		for (Thread client : this.clients) {
			client.join();
		}
	}

}
