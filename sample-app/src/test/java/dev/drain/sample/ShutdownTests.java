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
import org.springframework.test.annotation.DirtiesContext;

import dev.drain.ExitTracker;
import dev.drain.ProcessWrapper;
import dev.drain.ProcessWrapper.Signal;

import static org.assertj.core.api.Assertions.assertThat;

@SpringBootTest(properties = "spring.datasource.url=jdbc:h2:mem:orders;DB_CLOSE_DELAY=-1")
class ShutdownTests {

	@TestConfiguration
	static class NulledProcess {

		@Bean
		ProcessWrapper process() {
			return ProcessWrapper.createNull();
		}

	}

	@Test
	@DirtiesContext
	void orderIsShippedAndAnnouncedBeforeTheExit(@Autowired ProcessWrapper process, @Autowired Fulfilment fulfilment)
			throws Exception {
		ExitTracker exits = process.trackExits();
		fulfilment.fulfil(new Order(UUID.randomUUID(), "tea"));
		process.simulateSignal(Signal.SIGTERM);
		assertThat(exits.awaitCode(Duration.ofSeconds(30))).isZero();
		JdbcClient database = JdbcClient.create(new DriverManagerDataSource("jdbc:h2:mem:orders", "sa", ""));
		assertThat(database.sql("select * from notices").query().listOfRows()).hasSize(1);
	}

}
