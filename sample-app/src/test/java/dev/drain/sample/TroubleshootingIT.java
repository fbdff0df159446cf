package dev.drain.sample;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

import com.acme.GracefulShutdown;
import com.acme.Shop;
import com.acme.WebServer;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import dev.drain.autoconfigure.DrainAutoConfiguration;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * The entries of the troubleshooting page that need a real JVM and a real SIGTERM.
 */
class TroubleshootingIT {

	private static final String HOOK_HANGS = "A shutdown hook did not return";

	private static final String HOOK_THROWS = "A thread or a shutdown hook threw an exception";

	private static final String MAIN = "The main method has not returned";

	private static final String INACTIVE = "The application does not use auto-configuration";

	private static final String DELAY = "The delay is too short";

	static final List<String> HEADINGS = List.of(DELAY, HOOK_HANGS, HOOK_THROWS, MAIN, INACTIVE);

	@TempDir
	private Path folder;

	private Process shop;

	@AfterEach
	void killTheShop() {
		this.shop.destroyForcibly();
	}

	@Test
	void hookThatHangs() throws Exception {
		Quotes.assertIn(stop("hook that hangs", GracefulShutdown.class.getName(), 1, "--drain.timeout=3s",
				"--drain.stall-timeout=100ms"), HOOK_HANGS);
	}

	@Test
	void hookThatThrows() throws Exception {
		Quotes.assertIn(stop("hook that throws", GracefulShutdown.class.getName(), 143), HOOK_THROWS);
	}

	@Test
	void mainThatBlocks() throws Exception {
		Quotes.assertIn(stop("blocking main", GracefulShutdown.class.getName(), 143), MAIN);
	}

	@Test
	void withoutAutoConfigurationTheStarterIsSilent() throws Exception {
		assertThat(stop("mail", "", 143)).noneMatch((message) -> message.matches("(?is).*\\bdrain(ed|ing| plan).*"));
	}

	@ParameterizedTest
	@ValueSource(classes = { GracefulShutdown.class, DrainAutoConfiguration.class })
	void eitherFixMakesTheStarterWaitForWork(Class<?> source) throws Exception {
		List<String> log = stop("mail", source.getName(), 0);
		assertThat(String.join("\n", log)).containsSubsequence("SIGTERM: draining", "Mail sent", "Drained in");
		Quotes.assertIn(log, INACTIVE);
	}

	@Test
	void requestsThatOutlastTheDelay() throws Exception {
		start("none", GracefulShutdown.class.getName() + "," + WebServer.class.getName(),
				"--spring.main.web-application-type=servlet", "--spring.main.cloud-platform=kubernetes",
				"--server.address=127.0.0.1", "--server.port=0", "--drain.timeout=6s");
		String port = output().replaceFirst("(?s).*started on port (\\d+).*", "$1");
		HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port)).build();
		HttpClient client = HttpClient.newHttpClient();
		client.send(request, BodyHandlers.discarding());
		this.shop.destroy();
		Awaitility.await().atMost(Duration.ofMinutes(1)).until(() -> {
			client.sendAsync(request, BodyHandlers.discarding()).exceptionally((refused) -> null).join();
			return !this.shop.isAlive();
		});
		Quotes.assertIn(awaitExit(0), DELAY);
	}

	private List<String> stop(String scenario, String sources, int exitCode, String... arguments)
			throws IOException, InterruptedException {
		start(scenario, sources, arguments);
		this.shop.destroy();
		return awaitExit(exitCode);
	}

	private void start(String scenario, String sources, String... arguments) throws IOException {
		// System properties, so that an argument can override them
		ProcessBuilder builder = new ProcessBuilder(Path.of(System.getProperty("java.home"), "bin", "java").toString(),
				"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Dscenario=" + scenario, "-Dspring.config.name=none",
				"-Dspring.main.web-application-type=none", "-Dspring.main.keep-alive=true",
				"-Dspring.main.cloud-platform=none", "-Dlogging.pattern.console=%m%n", "-Ddrain.termination-log=",
				"-Dspring.boot.enableautoconfiguration=false", "-cp", System.getProperty("java.class.path"),
				Shop.class.getName(), "--spring.main.sources=" + sources);
		builder.command().addAll(List.of(arguments));
		this.shop = builder.redirectErrorStream(true).redirectOutput(this.folder.resolve("output").toFile()).start();
		Awaitility.await()
			.atMost(Duration.ofMinutes(1))
			.until(() -> !this.shop.isAlive() || output().lines().anyMatch("Ready"::equals));
	}

	private List<String> awaitExit(int exitCode) throws IOException, InterruptedException {
		assertThat(this.shop.waitFor(1, TimeUnit.MINUTES)).isTrue();
		assertThat(this.shop.exitValue()).as(output()).isEqualTo(exitCode);
		return Quotes.messagesIn(output());
	}

	private String output() throws IOException {
		return Files.readString(this.folder.resolve("output"));
	}

}
