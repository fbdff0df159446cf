package dev.drain.sample;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;

import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;

/**
 * Stands in for a carrier's web service, which takes two seconds to answer.
 */
@Component
class Carrier implements AutoCloseable {

	private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

	Carrier() throws IOException {
		Executor later = CompletableFuture.delayedExecutor(2, TimeUnit.SECONDS);
		this.server.createContext("/labels", (exchange) -> later.execute(() -> answer(exchange)));
		this.server.start();
	}

	private static void answer(HttpExchange exchange) {
		try (exchange) {
			exchange.sendResponseHeaders(HttpStatus.NO_CONTENT.value(), -1);
		}
		catch (IOException ex) {
			throw new UncheckedIOException(ex);
		}
	}

	String url() {
		return "http://127.0.0.1:" + this.server.getAddress().getPort();
	}

	@Override
	public void close() {
		this.server.stop(0);
	}

}
