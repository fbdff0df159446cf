package dev.drain.internal.web.tomcat;

import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

import org.apache.tomcat.util.net.NioEndpoint.NioSocketWrapper;
import org.jspecify.annotations.Nullable;

import dev.drain.internal.web.ConnectionDeadlines;

/**
 * Writes that wait for a client to read. Closing a socket or stopping Tomcat wakes no
 * such thread, so it would sit out the write timeout.
 */
public final class TomcatWrites {

	private TomcatWrites() {
	}

	public static boolean isBlocked(@Nullable Object socket) {
		return socket instanceof NioSocketWrapper nio && !nio.isClosed()
				&& (nio.interestOps() & SelectionKey.OP_WRITE) != 0;
	}

	/**
	 * Make the writes on a socket fail, those that are blocked included.
	 * @param socket the socket wrapper, which is about to be closed
	 */
	public static void fail(@Nullable Object socket) {
		Object writeLock = TomcatInternals.WRITE_LOCK.of(socket);
		if (writeLock != null && socket instanceof NioSocketWrapper nio) {
			// A sender writes and waits under this lock, so none can begin to wait unseen
			synchronized (writeLock) {
				shutDownOutput(nio.getSocket().getIOChannel());
				writeLock.notifyAll();
			}
			// A WebSocket's write is an operation that only the poller can fail, and only
			// while the socket is registered with it
			long end = System.nanoTime() + ConnectionDeadlines.CLOSE_TIMEOUT.toNanos();
			while (TomcatInternals.WRITE_OPERATION.of(nio) != null && System.nanoTime() - end < 0) {
				LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
			}
		}
	}

	private static void shutDownOutput(@Nullable SocketChannel channel) {
		try {
			if (channel != null) {
				channel.shutdownOutput();
			}
		}
		catch (IOException ex) {
			// It has just been closed, so the next write fails anyway
		}
	}

}
