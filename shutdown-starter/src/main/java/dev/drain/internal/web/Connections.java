package dev.drain.internal.web;

import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.time.Duration;

import org.jspecify.annotations.Nullable;

/**
 * The port and the HTTP connections of one kind of server.
 */
public interface Connections {

	/**
	 * How long a new connection has to send its first request.
	 */
	Duration FIRST_REQUEST = Duration.ofMillis(200);

	/**
	 * How long a connection that has just been answered has to send its next.
	 */
	Duration NEXT_REQUEST = Duration.ofMillis(10);

	/**
	 * Close the port and send HTTP/2's GOAWAY, but go on serving what has been accepted.
	 */
	void closePort();

	/**
	 * Close the connections that are idle.
	 * @return how many others have a request on its way in or an answer on its way out
	 */
	int closeIdle();

	/**
	 * See to it that stopping the server does not wait for requests again.
	 */
	void stopWaiting();

	/**
	 * Return whether a socket holds bytes that the server has not read: a request that is
	 * waiting for a thread.
	 * @param channel the socket
	 * @return whether it does
	 */
	static boolean hasUnreadBytes(@Nullable Object channel) {
		try {
			return channel instanceof SocketChannel socket && socket.socket().getInputStream().available() > 0;
		}
		catch (IOException | UnsupportedOperationException ex) {
			// Closed, or a Unix domain socket
			return false;
		}
	}

}
