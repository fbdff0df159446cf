package dev.drain.testing;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import org.junit.jupiter.api.Assumptions;

import org.springframework.util.StringUtils;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * An application in a JVM of its own, to be sent real signals.
 */
public final class ForkedApp implements AutoCloseable {

	private final Process process;

	private final List<String> lines = new ArrayList<>();

	private final CompletableFuture<Long> exited;

	private final CompletableFuture<Void> mayRead = new CompletableFuture<>();

	private final Thread reader = new Thread(this::read);

	private volatile String stopReadingAt;

	private boolean outputEnded;

	private long firstSignal;

	private final boolean inAContainer;

	private ForkedApp(Process process, boolean inAContainer) {
		this.inAContainer = inAContainer;
		this.process = process;
		this.exited = process.onExit().thenApply((ended) -> System.nanoTime());
		this.reader.setDaemon(true);
		this.reader.start();
	}

	public static Builder of(Class<?>... sources) {
		return new Builder(Stream.of(sources).map(Class::getName).toList(), null);
	}

	static Builder on(String classPath, List<String> sources) {
		return new Builder(sources, classPath);
	}

	/**
	 * Return whether applications are forked on a Java that has virtual threads.
	 * @return whether they are
	 */
	public static boolean hasVirtualThreads() {
		return Boolean.getBoolean("forked.virtual-threads");
	}

	static String java() {
		return Path.of(System.getProperty("forked.java.home", System.getProperty("java.home")), "bin", "java")
			.toString();
	}

	private void read() {
		try (BufferedReader output = this.process.inputReader()) {
			for (String line = output.readLine(); line != null; line = output.readLine()) {
				synchronized (this) {
					this.lines.add(line);
					notifyAll();
				}
				if (line.equals(this.stopReadingAt)) {
					this.mayRead.join();
				}
			}
		}
		catch (IOException ex) {
			// The process was destroyed
		}
		synchronized (this) {
			this.outputEnded = true;
			notifyAll();
		}
	}

	/**
	 * Leave the output unread after an event, so that the pipe fills.
	 * @param event the event
	 */
	public void stopReadingAt(String event) {
		this.stopReadingAt = Fixtures.EVENT + event;
	}

	public ForkedApp awaitEvent(String event) throws InterruptedException {
		return awaitEvents(event, 1);
	}

	public ForkedApp awaitEvents(String event, int count) throws InterruptedException {
		await(count + " of the event '" + event + "'", () -> Collections.frequency(events(), event) >= count);
		return this;
	}

	public ForkedApp awaitOutput(String text) throws InterruptedException {
		await("'" + text + "'", () -> this.lines.stream().anyMatch((line) -> line.contains(text)));
		return this;
	}

	private synchronized void await(String what, BooleanSupplier happened) throws InterruptedException {
		long end = System.nanoTime() + Fixtures.TIMEOUT.toNanos();
		while (!happened.getAsBoolean()) {
			if (this.outputEnded || System.nanoTime() - end > 0) {
				throw new AssertionError("Never saw " + what + " in:\n" + output());
			}
			TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
		}
	}

	public synchronized String output() {
		return String.join("\n", this.lines);
	}

	public List<String> events() {
		return eventsStartingWith("");
	}

	/**
	 * Return the events that have a prefix.
	 * @param prefix the prefix
	 * @return the rest of each
	 */
	public synchronized List<String> eventsStartingWith(String prefix) {
		String start = Fixtures.EVENT + prefix;
		return this.lines.stream()
			.filter((line) -> line.startsWith(start))
			.map((line) -> line.substring(start.length()))
			.toList();
	}

	public long pid() {
		return this.process.pid();
	}

	public int port() {
		return printedPort("local.server.port=");
	}

	public int managementPort() {
		return printedPort("local.management.port=");
	}

	private synchronized int printedPort(String prefix) {
		String line = this.lines.stream().filter((candidate) -> candidate.startsWith(prefix)).findFirst().orElseThrow();
		return Integer.parseInt(line.substring(prefix.length()));
	}

	public ForkedApp sigterm() {
		noteSignal();
		// Unlike Process.destroy(), this leaves the pipes open
		(this.inAContainer ? this.process.children().findFirst().orElseThrow() : this.process.toHandle()).destroy();
		return this;
	}

	public ForkedApp sigint() throws IOException, InterruptedException {
		noteSignal();
		new ProcessBuilder("sh", "-c", "kill -INT " + this.process.pid()).start().waitFor();
		return this;
	}

	public ForkedApp open(String gate) throws IOException {
		return order("open " + gate);
	}

	public ForkedApp callExit(int code) throws IOException {
		noteSignal();
		return order("exit " + code);
	}

	public ForkedApp stopTakingOrders() throws IOException, InterruptedException {
		return order("leave").awaitEvent("deaf");
	}

	public ForkedApp callClose() throws IOException {
		return order("close");
	}

	private ForkedApp order(String order) throws IOException {
		this.process.outputWriter().append(order).append('\n').flush();
		return this;
	}

	private void noteSignal() {
		if (this.firstSignal == 0) {
			this.firstSignal = System.nanoTime();
		}
	}

	public boolean hasExitedAfter(Duration time) throws InterruptedException {
		return this.process.waitFor(time.toMillis(), TimeUnit.MILLISECONDS);
	}

	public int awaitExit() throws InterruptedException {
		if (!hasExitedAfter(Fixtures.TIMEOUT)) {
			throw new AssertionError("Still alive after:\n" + output());
		}
		this.mayRead.complete(null);
		this.reader.join();
		return this.process.exitValue();
	}

	public ForkedApp assertExit(int code) throws InterruptedException {
		assertThat(awaitExit()).as(() -> "the exit code after:\n" + output() + "\n").isEqualTo(code);
		return this;
	}

	public Duration signalToExit() {
		return Duration.ofNanos(this.exited.join() - this.firstSignal);
	}

	@Override
	public void close() {
		this.process.destroyForcibly();
		this.mayRead.complete(null);
	}

	/**
	 * Describes the application to fork.
	 */
	public static final class Builder {

		private final List<String> jvmOptions = new ArrayList<>(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));

		private final Map<String, String> properties = new LinkedHashMap<>();

		private final Map<String, String> environment = new HashMap<>();

		private final List<Stack> stacks = new ArrayList<>(List.of(Stack.PLAIN));

		// Null when the stacks choose the jars
		private final String ownClassPath;

		private Class<?> mainClass = Launcher.class;

		private List<String> container = List.of();

		private boolean ownOptions;

		private String java = java();

		private Builder(List<String> sources, String ownClassPath) {
			this.ownClassPath = ownClassPath;
			this.jvmOptions.add("-Dsources=" + String.join(",", sources));
			properties("spring.main.banner-mode=off", "spring.main.keep-alive=true", "server.port=0",
					"server.address=127.0.0.1", "drain.termination-log=",
					"spring.threads.virtual.enabled=" + hasVirtualThreads());
		}

		public Builder copy() {
			Builder copy = new Builder(List.of(), this.ownClassPath);
			copy.jvmOptions.clear();
			copy.jvmOptions.addAll(this.jvmOptions);
			copy.properties.putAll(this.properties);
			copy.environment.putAll(this.environment);
			copy.stacks.clear();
			copy.stacks.addAll(this.stacks);
			copy.mainClass = this.mainClass;
			copy.ownOptions = this.ownOptions;
			copy.container = this.container;
			copy.java = this.java;
			return copy;
		}

		public Builder withoutSources() {
			this.jvmOptions.replaceAll((option) -> option.replaceFirst("^-Dsources=.*", "-Dsources="));
			return this;
		}

		public Builder sources(Class<?>... more) {
			this.jvmOptions
				.replaceAll(
						(option) -> option.startsWith("-Dsources=")
								? option + (option.endsWith("=") ? "" : ",")
										+ Stream.of(more).map(Class::getName).collect(Collectors.joining(","))
								: option);
			return this;
		}

		public Builder on(Stack stack) {
			this.stacks.set(0, stack);
			return this;
		}

		public Builder with(Stack... more) {
			this.stacks.addAll(List.of(more));
			return this;
		}

		public Builder mainClass(Class<?> mainClass) {
			this.mainClass = mainClass;
			return this;
		}

		public Builder properties(String... properties) {
			for (String property : properties) {
				String[] pair = property.split("=", 2);
				this.properties.put(pair[0], pair[1]);
			}
			return this;
		}

		public Builder environment(String name, String value) {
			this.environment.put(name, value);
			return this;
		}

		/**
		 * Run it in a namespace of its own, as Docker does.
		 * @param init the command of an init to be process 1, in place of the JVM
		 * @return this builder
		 */
		public Builder inAContainer(String... init) {
			this.container = Stream
				.concat(Stream.of("unshare", "--map-root-user", "--pid", "--fork", "--mount-proc", "--kill-child"),
						Stream.of(init))
				.toList();
			// The file for those data is named after the process id
			this.jvmOptions.add("-XX:-UsePerfData");
			return this;
		}

		/**
		 * Run it on Java 25, or skip the test if that is not installed.
		 * @return this builder
		 */
		public Builder onNewestJava() {
			String home = System.getenv("JAVA_25_HOME");
			Assumptions.assumeTrue(StringUtils.hasText(home), "Set JAVA_25_HOME");
			this.java = Path.of(home, "bin", "java").toString();
			return jvmOptions();
		}

		public Builder jvmOptions(String... options) {
			this.jvmOptions.addAll(List.of(options));
			this.ownOptions = true;
			return this;
		}

		/**
		 * Start it, and wait until it is ready and {@code main} has returned.
		 * @return the application
		 */
		public ForkedApp start() throws IOException, InterruptedException {
			ForkedApp app = launch();
			try {
				return app.awaitEvent("ready");
			}
			catch (AssertionError ex) {
				app.close();
				throw ex;
			}
		}

		public ForkedApp launch() throws IOException, InterruptedException {
			List<String> command = new ArrayList<>(this.container);
			if (Signals.isSigintIgnored()) {
				command.addAll(List.of("env", "--default-signal=INT"));
			}
			command.add(this.java);
			// Benchmarks, like all that choose options, get the JVM as it comes
			if (!this.ownOptions && this.ownClassPath == null) {
				command.addAll(ClassArchives.optionsFor(this.stacks));
			}
			command.addAll(this.jvmOptions);
			String classPath = (this.ownClassPath != null) ? this.ownClassPath : Stack.classPath(this.stacks);
			command.addAll(List.of("-cp", classPath, this.mainClass.getName()));

			this.properties.forEach((name, value) -> command.add("--" + name + "=" + value));
			ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
			builder.environment()
				.keySet()
				.removeIf((name) -> name.matches("KUBERNETES_.*|K_SERVICE|CLOUD_RUN_.*|DRAIN_.*"));
			builder.environment().putAll(this.environment);
			return new ForkedApp(builder.start(), !this.container.isEmpty());
		}

	}

}
