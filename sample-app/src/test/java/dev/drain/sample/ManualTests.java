package dev.drain.sample;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import org.junit.jupiter.api.Test;

import org.springframework.context.SmartLifecycle;
import org.springframework.context.annotation.Bean;
import org.springframework.util.StringUtils;
import org.springframework.util.function.ThrowingFunction;

import dev.drain.Drain;
import dev.drain.DrainAdapter;
import dev.drain.Drainable;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * The Java in the manual is code that compiles: it is taken from the sample, its tests or
 * the starter.
 */
class ManualTests {

	@Test
	void everySnippetIsFromTheSources() throws IOException {
		String code = StringUtils
			.trimAllWhitespace(read(Path.of("src")) + read(Path.of("../shutdown-starter/src/main")));
		List<String> snippets = Pattern.compile("(?s)```java(.*?)```")
			.matcher(read(Path.of("../docs")) + read(Path.of("../README.md")))
			.results()
			.map((snippet) -> StringUtils.trimAllWhitespace(snippet.group(1)))
			.toList();
		assertThat(snippets).isNotEmpty().allMatch(code::contains);
	}

	private static String read(Path root) throws IOException {
		try (Stream<Path> files = Files.walk(root)) {
			return files.filter(Files::isRegularFile)
				.map(ThrowingFunction.<Path, String>of(Files::readString))
				.collect(Collectors.joining());
		}
	}

	abstract static class Export {

		void run(Drain drain, Iterator<String> rows) {
			try (Drain.Hold hold = drain.hold("nightly export")) {
				while (rows.hasNext() && !drain.isDraining()) {
					write(rows.next());
				}
				checkpoint();
			}
		}

		abstract void write(String row);

		abstract void checkpoint();

	}

	abstract static class Billing {

		void bill(Drain drain, String invoice) {
			Drain.Hold hold = drain.hold("invoice");
			send(invoice).whenComplete((result, failure) -> hold.close());
		}

		abstract CompletableFuture<String> send(String invoice);

	}

	static class Adapters {

		@Bean
		DrainAdapter pollers() {
			return (name, bean) -> (bean instanceof Poller poller) ? Drainable.stopping(poller) : null;
		}

		@Bean
		DrainAdapter jobServers() {
			return (name, bean) -> (bean instanceof JobServer server) ? new Jobs(server) : null;
		}

		record Jobs(JobServer server) implements Drainable {

			@Override
			public void onDrainStart() {
				this.server.pause();
			}

			@Override
			public int remaining() {
				return this.server.runningJobs();
			}

			@Override
			public void drain(Duration timeLeft) throws InterruptedException {
				while (remaining() > 0) {
					Thread.sleep(20);
				}
			}

		}

	}

	interface JobServer {

		void pause();

		int runningJobs();

	}

	interface Poller extends SmartLifecycle {

	}

}
