package dev.drain.sample;

import java.time.Duration;
import java.util.UUID;

import org.junit.jupiter.api.Test;

import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.TestConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

import dev.drain.Drain;
import dev.drain.ExitTracker;
import dev.drain.ProcessWrapper;
import dev.drain.ProcessWrapper.Signal;

import static org.assertj.core.api.Assertions.assertThat;

@SpringBootTest(properties = "spring.datasource.url=" + ShutdownTests.DATABASE + ";DB_CLOSE_DELAY=-1")
class ShutdownTests {

	static final String DATABASE = "jdbc:h2:mem:orders";

	// Not the application's pool, which the drain closes
	private final JdbcClient database = JdbcClient.create(new DriverManagerDataSource(DATABASE, "sa", ""));

	@TestConfiguration
	static class NulledProcess {

		@Bean
		ProcessWrapper process() {
			return ProcessWrapper.createNull();
		}

	}

	@Test
	void noticeIsWrittenBeforeTheExit(@Autowired ProcessWrapper process, @Autowired Outbox outbox) throws Exception {
		ExitTracker exits = process.trackExits();
		outbox.add(UUID.randomUUID());
		process.simulateSignal(Signal.SIGTERM);
		assertThat(exits.awaitCode(Duration.ofSeconds(30))).isZero();
		assertThat(this.database.sql("select * from notices").query().listOfRows()).hasSize(1);
	}

	@Test
	void hungWorkGivesExitCodeOne(@Autowired ProcessWrapper process, @Autowired Drain drain) throws Exception {
		ExitTracker exits = process.trackExits();
		drain.hold("never closed");
		process.simulateSignal(Signal.SIGTERM);
		process.advanceTime(Duration.ofSeconds(12));
		assertThat(exits.awaitCode(Duration.ofSeconds(30))).isOne();
	}

}
