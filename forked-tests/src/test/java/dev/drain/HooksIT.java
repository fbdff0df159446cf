package dev.drain;

import java.nio.file.Path;
import java.sql.SQLException;

import javax.sql.DataSource;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import jakarta.annotation.PreDestroy;
import org.apache.commons.logging.LogFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.slf4j.LoggerFactory;

import org.springframework.boot.logging.LoggingSystem;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

import dev.drain.testing.EveryCase;
import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Launcher;
import dev.drain.testing.Stack;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * The shutdown hooks of libraries do not close what the end of a drain needs, and a stop
 * that fails says why.
 */
class HooksIT {

	@Test
	void destroyCallbackWritesToAnH2File(@TempDir Path folder) throws Exception {
		String url = "jdbc:h2:file:" + folder.resolve("shop");
		try (ForkedApp app = ForkedApp.of(Counter.class)
			.with(Stack.JDBC)
			.properties("spring.datasource.url=" + url, "spring.datasource.username=")
			.start()) {
			app.sigterm().assertExit(0);
		}
		assertThat(
				new JdbcTemplate(new DriverManagerDataSource(url)).queryForList("select n from counts", Integer.class))
			.containsExactly(7);
	}

	@Test
	void logbacksHookRunsAfterTheSummary() throws Exception {
		try (ForkedApp app = ForkedApp.of(FailingFlush.class)
			.properties("logging.config=classpath:hook-logback.xml")
			.start()) {
			assertThat(app.sigterm().assertExit(1).output()).containsSubsequence("logged Flushing",
					"logged Failed to stop", "logged Drain failed in");
		}
	}

	@Test
	void delayOfLogbacksHookIsNotAddedToTheStop() throws Exception {
		try (ForkedApp app = ForkedApp.of()
			.properties("logging.config=classpath:hook-logback.xml", "drain.timeout=10s")
			.jvmOptions("-Dhook.delay=20000")
			.start()) {
			app.sigterm().assertExit(0);
		}
	}

	@ParameterizedTest
	@EnumSource(names = { "PLAIN", "LOG4J2" })
	@EveryCase
	void summaryGoesToStandardErrorOnceTheApplicationHasStoppedLogging(Stack stack) throws Exception {
		try (ForkedApp app = ForkedApp.of(FailingFlush.class, StopsLogging.class).on(stack).start()) {
			assertThat(app.sigterm().assertExit(1).output()).containsPattern("(?m)^Drain failed in .* threw");
		}
	}

	@Test
	void failureIsToldWithTheLoggerSwitchedOff() throws Exception {
		try (ForkedApp app = ForkedApp.of(FailingFlush.class).properties("logging.level.root=off").start()) {
			assertThat(app.sigterm().assertExit(1).output()).contains("disk full", "Drain failed in")
				.doesNotContain("draining");
		}
	}

	@Test
	void failureIsToldWhenAnAppenderIsBlocked() throws Exception {
		try (ForkedApp app = ForkedApp.of(BlockedAppender.class).properties("drain.timeout=2s").start()) {
			assertThat(app.sigterm().assertExit(1).output())
				.containsPattern("(?m)^Halting after .* the deadline has passed");
		}
	}

	static class Counter {

		private final JdbcTemplate jdbc;

		// The pool checks only connections that have been idle, so this stands for one
		// that a request has just used
		Counter(DataSource pool) throws SQLException {
			this.jdbc = new JdbcTemplate(new SingleConnectionDataSource(pool.getConnection(), true));
			this.jdbc.execute("create table counts (n int)");
		}

		@PreDestroy
		void save() {
			// Time for a hook to close the database
			Fixtures.work(1_000);
			this.jdbc.update("insert into counts values (7)");
		}

	}

	static class FailingFlush {

		@PreDestroy
		void flush() {
			// Time for a hook to stop logging
			Fixtures.work(500);
			LogFactory.getLog("shop").info("Flushing");
			throw new IllegalStateException("disk full");
		}

	}

	static class StopsLogging {

		StopsLogging(LoggingSystem logging) {
			Runtime.getRuntime().addShutdownHook(new Thread(logging.getShutdownHandler()));
		}

	}

	static class BlockedAppender {

		@Bean
		Launcher.AfterRun block() {
			return () -> {
				Logger root = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
				AppenderBase<ILoggingEvent> appender = new AppenderBase<>() {

					@Override
					protected void append(ILoggingEvent event) {
						Fixtures.hang();
					}

				};
				appender.start();
				root.detachAndStopAllAppenders();
				root.addAppender(appender);
			};
		}

	}

}
