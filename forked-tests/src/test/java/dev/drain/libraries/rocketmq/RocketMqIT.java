package dev.drain.libraries.rocketmq;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import dev.drain.stores.ServerProcess;
import dev.drain.testing.BesidePlainBoot;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.LibraryProject;
import dev.drain.testing.OwnClassPath;
import dev.drain.testing.Slow;
import dev.drain.testing.Trial;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * RocketMQ's Spring Boot starter, with the real name server and broker.
 */
@Slow
@OwnClassPath
class RocketMqIT {

	private static ServerProcess server;

	@BeforeAll
	static void startServer() throws Exception {
		server = new ServerProcess();
		server.run(List.of(Path.of(System.getProperty("java.home"), "bin", "java"), "-XX:TieredStopAtLevel=1",
				"-XX:+UseSerialGC", "-Duser.home=" + server.folder(), "--add-opens=java.base/java.nio=ALL-UNNAMED",
				"-cp", LibraryProject.named("rocketmq-server").classPath(), "dev.drain.projects.Servers",
				server.port()));
		server.awaitLog("READY");
	}

	@AfterAll
	static void stopServer() throws Exception {
		server.close();
	}

	@ParameterizedTest
	@CsvSource({ "ConcurrentListener, 2", "OrderlyListener, 1" })
	void messagesInProgressAreCommittedAndTheBacklogStaysWithTheBroker(String listener, int threads) throws Exception {
		Trial trial = BesidePlainBoot.stop(orders(listener, 20), (run) -> {
			run.app().awaitEvents("handling", threads);
			run.sigtermAt("arrived");
		}).assertExit(0);
		assertThat(trial.app().events()).filteredOn("handling"::equals).hasSize(threads);
		server.awaitLog("COMMITTED %s@%<s \\{0=%d}".formatted(trial.name(), threads));
	}

	@Test
	void idleConsumerIsNotWaitedFor() throws Exception {
		// With or without the starter, each of the two clients may take 3 s to close
		BesidePlainBoot.stop(orders("ConcurrentListener", 0), (run) -> run.sigtermAt("ready"))
			.assertExit(0)
			.assertFasterThan(Duration.ofSeconds(8));
	}

	private static ForkedApp.Builder orders(String listener, int messages) throws Exception {
		return LibraryProject.named("rocketmq")
			.fork("Orders", listener)
			.jvmOptions("-Duser.home=" + server.folder())
			.properties("rocketmq.name-server=127.0.0.1:" + server.port(), "rocketmq.producer.group=orders",
					"rocketmq.producer.send-message-timeout=20000", "messages=" + messages);
	}

}
