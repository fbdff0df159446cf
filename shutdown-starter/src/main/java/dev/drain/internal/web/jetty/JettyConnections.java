package dev.drain.internal.web.jetty;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

import org.eclipse.jetty.http.HttpParser;
import org.eclipse.jetty.io.AbstractEndPoint;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.io.IdleTimeout;
import org.eclipse.jetty.io.ssl.SslConnection;
import org.eclipse.jetty.server.AbstractConnector;
import org.eclipse.jetty.server.NegotiatingServerConnection;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.internal.HttpConnection;
import org.eclipse.jetty.util.component.Graceful;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jspecify.annotations.Nullable;

import dev.drain.internal.web.Connections;

/**
 * Jetty's connections. Spring Boot gives every one of them a second to fall silent, which
 * cuts a slow upload as well as an idle connection, and sends no GOAWAY.
 */
public final class JettyConnections implements Connections {

	private final Server server;

	private final List<AbstractConnector> connectors;

	private JettyConnections(Server server) {
		this.server = server;
		this.connectors = Stream.of(server.getConnectors())
			.filter(AbstractConnector.class::isInstance)
			.map(AbstractConnector.class::cast)
			.toList();
	}

	public static Connections of(Object server) {
		return new JettyConnections((Server) server);
	}

	@Override
	@SuppressWarnings("FutureReturnValueIgnored")
	public void closePort() {
		for (AbstractConnector connector : this.connectors) {
			connector.setShutdownIdleTimeout(connector.getIdleTimeout());
			connector.shutdown();
			// The HTTP/2 sessions, where that module is present
			connector.getContainedBeans(Graceful.class).forEach(Graceful::shutdown);
		}
	}

	@Override
	public int closeIdle() {
		int busy = 0;
		for (AbstractConnector connector : this.connectors) {
			for (EndPoint socket : connector.getConnectedEndPoints()) {
				busy += (socket.isOpen() && isBusyElseClose(socket)) ? 1 : 0;
			}
		}
		return busy;
	}

	private static boolean isBusyElseClose(EndPoint socket) {
		EndPoint decrypted = (socket.getConnection() instanceof SslConnection tls) ? tls.getSslEndPoint() : socket;
		Connection connection = decrypted.getConnection();
		if (connection == null) {
			return true;
		}

		if (!(connection instanceof HttpConnection http)) {
			return (connection instanceof NegotiatingServerConnection) ? isAboutToBeUsed(socket, connection)
					: hasHttp2Streams(connection);
		}
		HttpParser parser = http.getParser();

		if (parser.isTerminated() || decrypted.isOutputShutdown()) {
			// Answered, and only waiting for the client to hang up
			return false;
		}
		// It takes an interest in more bytes whenever no thread is reading or parsing
		if (!parser.inHeaderState() || !decrypted.isFillInterested() || isAboutToBeUsed(socket, connection)) {
			return !hasLostItsClient(decrypted);
		}
		// Otherwise half a request has come. It may go on, but is not awaited.
		if (parser.isStart()) {
			decrypted.close();
		}
		return false;
	}

	// Jetty keeps an asynchronous request until it times out, even so
	private static boolean hasLostItsClient(EndPoint endPoint) {
		return endPoint instanceof AbstractEndPoint written
				&& JettyInternals.WRITE_FAILED.isTrueOf(written.getWriteFlusher());
	}

	public static boolean isWriteBlocked(@Nullable Object connection) {
		return connection instanceof Connection jetty && jetty.getEndPoint() instanceof AbstractEndPoint endPoint
				&& endPoint.getWriteFlusher().isPending();
	}

	private static boolean isAboutToBeUsed(EndPoint socket, Connection connection) {
		Duration grace = (connection.getMessagesIn() > 0) ? NEXT_REQUEST : FIRST_REQUEST;
		boolean young = System.currentTimeMillis() - socket.getCreatedTimeStamp() < FIRST_REQUEST.toMillis();
		return Connections.hasUnreadBytes(socket.getTransport()) || (socket instanceof IdleTimeout idle
				&& idle.getIdleFor() < grace.toMillis() && (young || connection.getMessagesIn() > 0));
	}

	private static boolean hasHttp2Streams(Connection connection) {
		Object session = JettyInternals.SESSION.of(connection);
		Collection<?> streams = (session != null) ? JettyInternals.STREAMS.of(session, Collection.class) : null;
		return streams != null && !streams.isEmpty();
	}

	@Override
	public void stopWaiting() {
		this.server.setStopTimeout(0);
		if (this.server.getThreadPool() instanceof QueuedThreadPool threads) {
			threads.setStopTimeout(0);
		}
	}

}
