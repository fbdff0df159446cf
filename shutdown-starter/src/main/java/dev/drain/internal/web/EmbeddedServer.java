package dev.drain.internal.web;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;

import org.jspecify.annotations.Nullable;

import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.SmartLifecycle;
import org.springframework.core.env.Environment;

/**
 * The application's web server, for the time of a drain.
 */
public final class EmbeddedServer {

	/**
	 * The bean with which Spring Boot waits for the requests.
	 */
	public static final String BOOT_DRAIN = "webServerGracefulShutdown";

	private final ConfigurableApplicationContext context;

	private final CountDownLatch bootDrained = new CountDownLatch(1);

	private final AtomicBoolean bootDraining = new AtomicBoolean();

	private volatile @Nullable Connections connections;

	private boolean portClosed;

	public EmbeddedServer(ConfigurableApplicationContext context) {
		this.context = context;
	}

	/**
	 * Return whether requests are to finish.
	 * @param environment the application's properties
	 * @return {@code false} with {@code server.shutdown=immediate}
	 */
	public static boolean isGraceful(Environment environment) {
		return !"immediate".equalsIgnoreCase(environment.getProperty("server.shutdown"));
	}

	boolean isGraceful() {
		return isGraceful(this.context.getEnvironment());
	}

	boolean isNetty() {
		return WebServers.isNetty(this.context);
	}

	synchronized void closePort() {
		if (this.portClosed) {
			return;
		}
		this.portClosed = true;
		Connections connections = WebServers.connectionsOf(this.context);
		if (connections != null) {
			this.connections = connections;
			connections.closePort();
		}
		else {
			startBootDrain();
		}
	}

	/**
	 * Close the connections that are idle.
	 * @param notAwaited how many of the requests in flight are not awaited
	 * @return whether the server has more to do than those
	 */
	boolean closeIdle(int notAwaited) {
		Connections connections = this.connections;
		return (connections != null) ? connections.closeIdle() > notAwaited
				: notAwaited == 0 && this.bootDrained.getCount() > 0;
	}

	/**
	 * Keep Spring Boot from waiting a second time for the requests that are left.
	 * @param skipServerWaits whether the server's own waits, which the user may have set,
	 * are skipped too
	 */
	void giveUp(boolean skipServerWaits) {
		Connections connections = this.connections;
		if (connections != null && skipServerWaits) {
			connections.stopWaiting();
		}
		startBootDrain();
	}

	/**
	 * Once this has begun it no longer counts as running, so its own phase passes it by.
	 */
	private void startBootDrain() {
		if (!this.bootDraining.compareAndSet(false, true)) {
			return;
		}
		if (this.context.getBeanFactory().getSingleton(BOOT_DRAIN) instanceof SmartLifecycle drain
				&& drain.isRunning()) {
			drain.stop(this.bootDrained::countDown);
		}
		else {
			this.bootDrained.countDown();
		}
	}

}
