package dev.drain.web;

import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

import dev.drain.testing.ForkedApp;
import dev.drain.testing.Quick;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * HTTP/2 clients are told to go away at once, and their streams finish.
 */
class Http2IT {

	private static final int DATA = 0;

	private static final int HEADERS = 1;

	private static final int RST_STREAM = 3;

	private static final int SETTINGS = 4;

	private static final int GOAWAY = 7;

	@ParameterizedTest
	@EnumSource
	@Quick
	void goawayComesWhileTheStreamIsStillRunning(Server server) throws Exception {
		try (ForkedApp app = server.fork().properties("server.http2.enabled=true").start();
				RawClient client = new RawClient(app, Transport.CLEAR)) {
			client.send("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + frame(SETTINGS, 0, 0, ""));
			readUntil(client, SETTINGS);
			// GET, http, then the path and the authority as literals
			client.send(frame(SETTINGS, 1, 0, "")
					+ frame(HEADERS, 5, 1, "\u0082\u0086\u0004\u0006/gated\u0001\u0009localhost"));
			app.awaitEvent("at request").sigterm();
			assertThat(readUntil(client, GOAWAY)).as("error code").endsWith("\0\0\0\0");
			app.open("request");
			assertThat(readUntil(client, DATA)).isEqualTo("done");
			app.assertExit(0);
		}
	}

	@OnEveryServer
	void acceptedStreamsFinish(Server server, Transport transport) throws Exception {
		try (ForkedApp app = server.fork()
			.properties(transport.properties())
			.properties("server.http2.enabled=true", "server.tomcat.threads.max=4", "server.tomcat.threads.min-spare=4")
			.start()) {
			HttpClient client = transport.client(HttpClient.Version.HTTP_2);
			Function<String, CompletableFuture<HttpResponse<String>>> get = (path) -> client.sendAsync(
					HttpRequest.newBuilder(transport.uri("http", app, path)).build(),
					HttpResponse.BodyHandlers.ofString());
			assertThat(get.apply("/hello").get().version()).isEqualTo(HttpClient.Version.HTTP_2);
			List<CompletableFuture<HttpResponse<String>>> responses = Stream.of("/gated", "/deferred", "/buffered")
				.map(get)
				.toList();
			app.awaitEvents("at request", 3).sigterm().awaitEvent("web began").open("request");
			for (CompletableFuture<HttpResponse<String>> response : responses) {
				assertThat(response.get().body()).isEqualTo("done");
				assertThat(response.get().headers().firstValue("connection")).isEmpty();
			}
			app.assertExit(0);
		}
	}

	private static String frame(int type, int flags, int stream, String payload) {
		return "\0\0" + (char) payload.length() + (char) type + (char) flags + "\0\0\0" + (char) stream + payload;
	}

	private static String readUntil(RawClient client, int type) throws IOException {
		while (true) {
			String header = client.read(9);
			String payload = client.read(header.charAt(1) << 8 | header.charAt(2));
			assertThat((int) header.charAt(3)).isNotEqualTo(RST_STREAM);
			if (header.charAt(3) == type) {
				return (type == GOAWAY) ? payload.substring(0, 8) : payload;
			}
		}
	}

}
