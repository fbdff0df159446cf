package dev.drain.testing;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

import com.sun.net.httpserver.HttpServer;

/**
 * A telemetry back end on loopback, which keeps what is posted to it.
 */
public final class Receiver implements AutoCloseable {

	private final HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);

	private final Map<String, byte[]> last = new ConcurrentHashMap<>();

	public Receiver(boolean answers) throws IOException {
		this.server.createContext("/", (exchange) -> {
			this.last.put(exchange.getRequestURI().getPath(), exchange.getRequestBody().readAllBytes());
			if (answers) {
				exchange.sendResponseHeaders(200, -1);
				exchange.close();
			}
		});
		this.server.start();
	}

	public String url(String path) {
		return "http://127.0.0.1:" + this.server.getAddress().getPort() + path;
	}

	public byte[] lastPostTo(String path) {
		return this.last.getOrDefault(path, new byte[0]);
	}

	@Override
	public void close() {
		this.server.stop(0);
	}

}
