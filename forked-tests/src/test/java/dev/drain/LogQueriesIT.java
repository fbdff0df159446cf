package dev.drain;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import org.springframework.beans.factory.DisposableBean;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;

import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * The manual's {@code jq} queries, on the logs of real stops.
 */
class LogQueriesIT {

	@TempDir
	private Path logs;

	@Test
	void queriesCountTheOutcomesAndFindTheMostFrequentCulprit() throws Exception {
		stop("orders", 0);
		stop("orders", 143, "ticker=true");
		stop("billing", 143, "ticker=true", "drain.dry-run=true");
		stop("billing", 1, "outbox=true");
		stop("plain", 143, "drain.enabled=false");
		List<String> queries = Pattern.compile("(?s)```sh\n(jq .*?)```")
			.matcher(Files.readString(Path.of("../docs/rolling-out.md")))
			.results()
			.map((block) -> block.group(1))
			.toList();
		assertThat(run(queries.get(0))).containsExactly("1 billing dry run: unsure", "1 billing failed",
				"1 orders finished", "1 orders unsure");
		assertThat(run(queries.get(1))).containsExactly("2 ticker in billing, orders", "1 outbox in billing");
	}

	private void stop(String service, int code, String... properties) throws Exception {
		try (ForkedApp app = ForkedApp.of(Service.class)
			.properties("spring.application.name=" + service, "logging.structured.format.console=ecs",
					"drain.stall-timeout=200ms")
			.properties(properties)
			.start()) {
			Files.writeString(Files.createTempFile(this.logs, service, ".log"),
					app.sigterm().assertExit(code).output() + "\n");
		}
	}

	private List<String> run(String command) throws Exception {
		Process jq = new ProcessBuilder("sh", "-c", command).directory(this.logs.toFile())
			.redirectErrorStream(true)
			.start();
		return jq.inputReader().lines().toList();
	}

	static class Service {

		@Bean
		@ConditionalOnProperty("ticker")
		ApplicationRunner tick() {
			return (args) -> new Thread(Fixtures::hang, "ticker").start();
		}

		@Bean
		@ConditionalOnProperty("outbox")
		DisposableBean outbox() {
			return () -> {
				throw new IllegalStateException("The disk is full");
			};
		}

	}

}
