package dev.drain.libraries.xxljob;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import org.springframework.util.ObjectUtils;

import dev.drain.internal.support.Poll;
import dev.drain.stores.ServerProcess;
import dev.drain.testing.BesidePlainBoot;
import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.LibraryProject;
import dev.drain.testing.OwnClassPath;
import dev.drain.testing.Slow;
import dev.drain.testing.Trial;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * XXL-Job's real executor. The admin server is a stand-in, which records the calls that
 * it gets.
 */
@OwnClassPath
class XxlJobIT {

	private static final Pattern SUCCESS = Pattern.compile("\"logId\":(\\d+)[^}]*\"handleCode\":200");

	private static final HttpClient CLIENT = HttpClient.newHttpClient();

	private final BlockingQueue<String> calls = new LinkedBlockingQueue<>();

	@TempDir
	private Path logs;

	private HttpServer admin;

	@BeforeEach
	void startAdmin() throws IOException {
		this.admin = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
		this.admin.createContext("/api", this::answer);
		this.admin.start();
	}

	@AfterEach
	void stopAdmin() {
		this.admin.stop(0);
	}

	@Test
	void executorDeregistersAtTheSignalAndReportsItsRunningAndQueuedJobsAsDone() throws Exception {
		int port = ServerProcess.freePort();
		Trial stop = BesidePlainBoot.stop(executor(port), (trial) -> {
			trial.app().awaitEvent("on loopback");
			awaitCall("/api/registry ");
			assertThat(trigger(port, 1, 3000)).isTrue();
			assertThat(trigger(port, 2, 200)).isTrue();
			trial.app().awaitEvent("running").sigterm();
			awaitCall("/api/registryRemove ");
			Poll.whileTrue(() -> post(port, "/beat", ""));
			assertThat(trigger(port, 3, 0)).isFalse();
			assertThat(succeeded()).as("reported while the port was open").isEmpty();
			trial.app().awaitExit();
			for (String run : List.of("1", "2")) {
				trial.expect(run, CompletableFuture.completedFuture(succeeded().contains(run)));
			}
			this.calls.clear();
		});
		assertThat(stop.finished()).containsExactly("1", "2");
		stop.assertExit(0).assertFasterThan(Duration.ofSeconds(8));
	}

	@Test
	@Slow
	void jobThatIsCutIsReportedToTheAdmin() throws Exception {
		int port = ServerProcess.freePort();
		try (ForkedApp app = executor(port).properties("drain.grace-period=5s").start()) {
			awaitCall("/api/registry ");
			assertThat(trigger(port, 1, 600_000)).isTrue();
			app.awaitEvent("running").sigterm().assertExit(1);
			assertThat(this.calls).anyMatch((call) -> call.startsWith("/api/callback") && call.contains("killed"));
		}
	}

	@ParameterizedTest
	@CsvSource({ "5, 0", "10, 143" })
	@Slow
	void jobThatTheAdminMayHaveFailedForItsAgeIsUnconfirmed(int minutes, int code) throws Exception {
		int port = ServerProcess.freePort();
		try (ForkedApp app = executor(port, "FastClock").properties("minutes=" + minutes).start()) {
			awaitCall("/api/registry ");
			assertThat(trigger(port, 1, 500)).isTrue();
			app.awaitEvent("running").open("clock").awaitOutput("EVENT exit ");
			assertThat(app.events()).contains("exit " + code);
		}
	}

	private ForkedApp.Builder executor(int port, String... sources) throws Exception {
		return LibraryProject.named("xxl-job")
			.fork(ObjectUtils.addObjectToArray(sources, "Jobs"))
			.jvmOptions("-Dio.netty.bootstrap.extensions=serviceload")
			.properties("admin=http://127.0.0.1:" + this.admin.getAddress().getPort(), "executor-port=" + port,
					"logs=" + this.logs, "drain.stall-timeout=500ms");
	}

	private List<String> succeeded() {
		return SUCCESS.matcher(String.join("", this.calls)).results().map((run) -> run.group(1)).toList();
	}

	// Discards the calls that came before it
	private void awaitCall(String start) throws InterruptedException {
		String call;
		do {
			call = this.calls.poll(Fixtures.TIMEOUT.toSeconds(), TimeUnit.SECONDS);
			assertThat(call).as(start).isNotNull();
		}
		while (!call.startsWith(start));
	}

	private static boolean trigger(int port, int run, int millis) {
		return post(port, "/run", """
				{"jobId":1, "logId":%d, "executorParams":"%d", "executorHandler":"export", "glueType":"BEAN",
				"executorBlockStrategy":"SERIAL_EXECUTION"}""".formatted(run, millis));
	}

	private static boolean post(int port, String path, String body) {
		HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
			.version(HttpClient.Version.HTTP_1_1)
			.POST(BodyPublishers.ofString(body))
			.build();
		return CLIENT.sendAsync(request, BodyHandlers.ofString())
			.handle((response, refused) -> refused == null && response.body().contains("\"code\":200"))
			.join();
	}

	private void answer(HttpExchange call) throws IOException {
		this.calls
			.add(call.getRequestURI() + " " + new String(call.getRequestBody().readAllBytes(), StandardCharsets.UTF_8));
		call.sendResponseHeaders(200, 0);
		call.getResponseBody().write("{\"code\":200}".getBytes(StandardCharsets.UTF_8));
		call.close();
	}

}
