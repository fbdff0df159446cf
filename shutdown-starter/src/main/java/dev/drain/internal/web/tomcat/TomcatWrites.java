package dev.drain.internal.web.tomcat;

import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

import org.apache.tomcat.util.net.NioEndpoint.NioSocketWrapper;
import org.jspecify.annotations.Nullable;

/**
 * Writes that wait for a client to read. Closing a socket or stopping Tomcat wakes no
 * such thread, so it would sit out the write timeout.
 */
public final class TomcatWrites {

	private static final Duration LONGEST_RELEASE = Duration.ofMillis(250);

	private TomcatWrites() {
	}

	public static boolean isBlocked(@Nullable Object socket) {
		return socket instanceof NioSocketWrapper nio && !nio.isClosed()
				&& (nio.interestOps() & SelectionKey.OP_WRITE) != 0;
	}

	/**
	 * Make the blocked writes on some sockets fail.
	 * @param sockets the socket wrappers, which are about to be closed
	 */
	public static void failBlocked(List<?> sockets) {
		List<?> blocked = sockets.stream()
			.filter((socket) -> socket instanceof NioSocketWrapper nio && isBlocked(nio) && shutDownOutput(nio))
			.toList();
		// The poller wakes the threads, but only while the socket is registered with it
		long end = System.nanoTime() + LONGEST_RELEASE.toNanos();
		while (blocked.stream().anyMatch(TomcatWrites::isBlocked) && System.nanoTime() - end < 0) {
			LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
		}
	}

	private static boolean shutDownOutput(NioSocketWrapper socket) {
		SocketChannel channel = socket.getSocket().getIOChannel();
		try {
			return channel != null && channel.shutdownOutput() != null;
		}
		catch (IOException ex) {
			// It has just been closed. A sender that stays blocked shows in a thread scan
			return false;
		}
	}

}
