package dev.drain.sample.demo;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

import org.springframework.util.Assert;

/**
 * The sample, running in a process of its own on free loopback ports.
 */
final class Service implements AutoCloseable {

	private static final Pattern PORT = Pattern.compile("Tomcat started on port (\\d+)");

	private static final Duration TIMEOUT = Duration.ofSeconds(90);

	private final HttpClient http = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

	private final BlockingQueue<Integer> announcedPorts = new LinkedBlockingQueue<>();

	private final Process process;

	private final Thread log = new Thread(this::relayLog);

	private final List<String> lines = new CopyOnWriteArrayList<>();

	private int port;

	private int managementPort;

	Service(Path jar, String databaseUrl, String mode) throws IOException {
		this.process = new ProcessBuilder(Path.of(System.getProperty("java.home"), "bin", "java").toString(), "-jar",
				jar.toString(), mode, "--server.port=0", "--management.server.port=0",
				"--spring.datasource.url=" + databaseUrl, "--spring.main.banner-mode=off",
				"--logging.pattern.console=%level %logger %message%n", "--logging.level.root=warn",
				"--logging.level.dev.drain=info", "--logging.level.dev.drain.sample=warn",
				"--logging.level.org.springframework.boot.tomcat.TomcatWebServer=info")
			.redirectErrorStream(true)
			.start();
		this.log.start();
	}

	private void relayLog() {
		this.process.inputReader().lines().forEach((line) -> {
			Matcher port = PORT.matcher(line);
			if (port.find()) {
				this.announcedPorts.add(Integer.valueOf(port.group(1)));
			}
			// The stack traces of the work that plain Spring Boot cuts would bury the
			// rest
			else if (line.matches("\\w+ dev\\.drain .*|  +\\S.*")) {
				this.lines.add(line);
				System.out.println("   log | " + line.replaceFirst("^\\w+ dev\\.drain ", ""));
			}
		});
	}

	boolean hasLogged(String text) {
		return this.lines.stream().anyMatch((line) -> line.contains(text));
	}

	void awaitReady() throws InterruptedException {
		this.port = nextPort();
		this.managementPort = nextPort();
		await("readiness", () -> actuator("health/readiness").contains("UP"));
	}

	private int nextPort() throws InterruptedException {
		await("a port", () -> !this.announcedPorts.isEmpty());
		return this.announcedPorts.take();
	}

	void await(String what, BooleanSupplier condition) throws InterruptedException {
		Instant end = Instant.now().plus(TIMEOUT);
		while (!condition.getAsBoolean()) {
			Assert.state(isAliveAfter(Duration.ofMillis(20)) && Instant.now().isBefore(end),
					() -> "Gave up waiting for " + what);
		}
	}

	CompletableFuture<Boolean> order(String item) {
		HttpRequest request = request(this.port, "orders?item=" + item).POST(HttpRequest.BodyPublishers.noBody())
			.build();
		return this.http.sendAsync(request, HttpResponse.BodyHandlers.discarding())
			.handle((response, ex) -> response != null && response.statusCode() == 202);
	}

	/**
	 * Read a meter from Actuator.
	 * @return its value, or -1 once the process no longer answers
	 */
	int meter(String name, String tag) {
		JsonNode meter = JsonMapper.shared().readTree(actuator("metrics/" + name + "?tag=" + tag));
		return (int) meter.at("/measurements/0/value").asDouble(-1);
	}

	private String actuator(String path) {
		return this.http
			.sendAsync(request(this.managementPort, "actuator/" + path).build(), HttpResponse.BodyHandlers.ofString())
			.handle((response, ex) -> (response != null && response.statusCode() == 200) ? response.body() : "{}")
			.join();
	}

	private static HttpRequest.Builder request(int port, String path) {
		return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/" + path)).timeout(TIMEOUT);
	}

	void sigterm() {
		// Unlike Process.destroy(), this leaves the log's pipe open
		this.process.toHandle().destroy();
	}

	boolean isAliveAfter(Duration wait) throws InterruptedException {
		return !this.process.waitFor(wait.toMillis(), TimeUnit.MILLISECONDS);
	}

	int exitCode() throws InterruptedException {
		this.log.join();
		return this.process.waitFor();
	}

	@Override
	public void close() {
		this.process.destroyForcibly();
	}

}
