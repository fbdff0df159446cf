package dev.drain.stores;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import org.springframework.util.FileSystemUtils;

import dev.drain.testing.Fixtures;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * A real server on a free loopback port, with its data in a temporary folder.
 */
public final class ServerProcess implements AutoCloseable {

	private final Path folder;

	private final List<Process> processes = new ArrayList<>();

	private final Map<String, String> environment = new HashMap<>();

	private int port = freePort();

	public ServerProcess() throws IOException {
		this.folder = Files.createTempDirectory("drain-server");
	}

	public static int freePort() throws IOException {
		try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
			return socket.getLocalPort();
		}
	}

	public Path folder() {
		return this.folder;
	}

	public int port() {
		return this.port;
	}

	ServerProcess environment(String name, Object value) {
		this.environment.put(name, value.toString());
		return this;
	}

	public Process run(List<?> command) throws IOException {
		ProcessBuilder builder = new ProcessBuilder(command.stream().map(Object::toString).toList())
			.directory(this.folder.toFile())
			.redirectErrorStream(true)
			.redirectOutput(ProcessBuilder.Redirect.appendTo(this.folder.resolve("log").toFile()));
		builder.environment().putAll(this.environment);
		Process process = builder.start();
		this.processes.add(process);
		return process;
	}

	/**
	 * Run one of the {@link JavaServers}, which choose their own port.
	 */
	public void runJava(String kind) throws Exception {
		environment("CLASSPATH", System.getProperty("java.class.path"));
		run(List.of(Path.of(System.getProperty("java.home"), "bin", "java"), "-XX:TieredStopAtLevel=1",
				"-XX:+UseSerialGC", "-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote",
				"-Djava.io.tmpdir=" + this.folder, JavaServers.class.getName(), kind));
		this.port = Integer.parseInt(awaitLog("READY ON (\\d+)\\s").group(1));
	}

	public Matcher awaitLog(String pattern) throws Exception {
		long end = System.nanoTime() + 2 * Fixtures.TIMEOUT.toNanos();
		while (true) {
			String log = Files.readString(this.folder.resolve("log"), StandardCharsets.ISO_8859_1);
			Matcher matcher = Pattern.compile(pattern).matcher(log);
			if (matcher.find()) {
				return matcher;
			}
			boolean ended = this.processes.get(this.processes.size() - 1).waitFor(100, TimeUnit.MILLISECONDS);
			assertThat(ended || System.nanoTime() - end > 0).as("no server after:%n%s", log).isFalse();
		}
	}

	/**
	 * Have it keep its connections, and answer nothing.
	 */
	public void freeze() throws Exception {
		signal("STOP");
	}

	public void thaw() throws Exception {
		signal("CONT");
	}

	private void signal(String signal) throws Exception {
		String ids = family().stream().map((process) -> String.valueOf(process.pid())).collect(Collectors.joining(" "));
		new ProcessBuilder("sh", "-c", "kill -" + signal + " " + ids).start().waitFor();
	}

	private List<ProcessHandle> family() {
		return this.processes.stream()
			.filter(Process::isAlive)
			.flatMap((process) -> Stream.concat(Stream.of(process.toHandle()), process.descendants()))
			.toList();
	}

	@Override
	public void close() throws Exception {
		family().forEach(ProcessHandle::destroyForcibly);
		for (Process process : this.processes) {
			process.waitFor();
		}
		FileSystemUtils.deleteRecursively(this.folder);
	}

}
