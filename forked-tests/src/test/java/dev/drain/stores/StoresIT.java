package dev.drain.stores;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

import io.r2dbc.spi.ConnectionFactory;
import jakarta.annotation.PreDestroy;
import jakarta.persistence.EntityManagerFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.ApplicationRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;

import dev.drain.Drainable;
import dev.drain.testing.BesidePlainBoot;
import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Ledger;
import dev.drain.testing.Stack;
import dev.drain.testing.Trial;

import static dev.drain.testing.Fixtures.event;
import static dev.drain.testing.Fixtures.passGate;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Stores close after everything that can use them, and a frozen one cannot hold the exit.
 */
class StoresIT {

	private static final Duration GRACE_PERIOD = Duration.ofSeconds(30);

	@ParameterizedTest
	@EnumSource
	void tasksScheduledJobsAndDestroyCallbacksCanWriteAndAFrozenServerCannotHoldTheExit(Store store) throws Exception {
		try (ServerProcess server = store.start()) {
			writesArrive(store, server);
			frozenServerIsGivenUp(store, server);
		}
	}

	@ParameterizedTest
	@CsvSource({ "JPA, dev.drain.stores.StoresIT$JpaWriter", "R2DBC, dev.drain.stores.StoresIT$R2dbcWriter" })
	void hookCanWriteThroughJpaAndR2dbc(Stack stack, Class<?> writer) throws Exception {
		try (ServerProcess server = Store.POSTGRES.start()) {
			ForkedApp.Builder application = ForkedApp.of(writer)
				.with(stack)
				.properties(Store.POSTGRES.properties(server.port()).toArray(String[]::new))
				.properties("spring.r2dbc.url=r2dbc:postgresql://test@127.0.0.1:" + server.port() + "/postgres");
			Trial trial = BesidePlainBoot.stop((stack == Stack.JPA) ? application.with(Stack.JDBC) : application,
					(run) -> run.sigtermAt("ready"));
			assertThat(trial.assertExit(0).finished()).containsExactly("write");
		}
	}

	private static void writesArrive(Store store, ServerProcess server) throws Exception {
		try (ForkedApp app = store.fork(server, Writers.class)
			.properties("spring.task.execution.shutdown.await-termination=true",
					// Nothing is sent until the producer is flushed
					"spring.kafka.producer.properties.linger.ms=60000")
			.start()) {
			app.awaitEvent("at job").sigterm().awaitEvent("workers began").open("job").assertExit(0);
		}
		assertThat(store.read(server, "done")).containsExactlyInAnyOrder("done task", "done task", "done task",
				"done lock released", "done outbox");
	}

	private static void frozenServerIsGivenUp(Store store, ServerProcess server) throws Exception {
		ForkedApp.Builder builder = store.fork(server, Caller.class).properties("drain.groups.stores.beans=lastStore");

		try (ForkedApp idle = builder.start(); ForkedApp calling = builder.start()) {
			server.freeze();
			calling.open("call").awaitEvent("calling").sigterm();
			int idleCode = idle.sigterm().awaitExit();
			assertThat(calling.assertExit(1).output()).contains("Gave up on applicationTaskExecutor",
					"the outcome is unknown");
			// Some clients close without a word to the server
			assertThat(idleCode).as(idle.output())
				.isEqualTo(idle.output().matches("(?s).*Gave up on \\S+ \\(stores\\).*") ? 1 : 0);
			for (ForkedApp app : List.of(idle, calling)) {
				assertThat(app.events()).as(app.output()).contains("last store closed");
				assertThat(app.signalToExit()).isLessThan(GRACE_PERIOD);
				assertThat(app.output().split("Gave up on \\S+ \\(stores\\)")).as(app.output())
					.hasSizeLessThanOrEqualTo(2);
			}
		}
	}

	@EnableScheduling
	static class Writers {

		// Nothing tells Spring that this bean uses the store
		@Autowired
		private ObjectProvider<Client> client;

		@Bean
		ApplicationRunner submit(@Qualifier("applicationTaskExecutor") Executor executor) {
			return (args) -> Collections.nCopies(3, "task")
				.forEach((entry) -> executor.execute(() -> write("job", entry)));
		}

		@Scheduled(fixedDelay = 1)
		void job() {
			write("job", "lock released");
		}

		@Bean
		static Drainable witness() {
			return (timeLeft) -> event("workers began");
		}

		@PreDestroy
		void flush() {
			write("job", "outbox");
		}

		private void write(String gate, String entry) {
			passGate(gate);
			this.client.getObject().write("done", entry);
		}

	}

	private static void writeInAHook(Consumer<String> sql) {
		Ledger.accept("write");
		Runtime.getRuntime().addShutdownHook(new Thread(() -> {
			Ledger.workIntoTheStop(500);
			sql.accept("create table t" + System.nanoTime() + " (id int)");
			Ledger.finish("write");
		}));
	}

	static class JpaWriter {

		JpaWriter(EntityManagerFactory store) {
			writeInAHook(
					(sql) -> store.runInTransaction((entities) -> entities.createNativeQuery(sql).executeUpdate()));
		}

	}

	static class R2dbcWriter {

		R2dbcWriter(ConnectionFactory store) {
			writeInAHook((sql) -> DatabaseClient.create(store).sql(sql).then().block(Fixtures.TIMEOUT));
		}

	}

	static class Caller {

		@Bean
		ApplicationRunner call(Client client, @Qualifier("applicationTaskExecutor") Executor executor) {
			return (args) -> {
				client.confirm("calls", "connected");
				Fixtures.daemon("caller", () -> {
					passGate("call");
					executor.execute(() -> {
						event("calling");
						client.confirm("calls", "in flight");
					});
				});
			};
		}

		@Bean
		AutoCloseable lastStore() {
			return () -> event("last store closed");
		}

	}

}
