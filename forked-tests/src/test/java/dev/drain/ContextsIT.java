package dev.drain;

import java.time.Duration;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.web.annotation.WebEndpoint;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.core.env.Environment;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.util.Assert;

import dev.drain.testing.BesidePlainBoot;
import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Http;
import dev.drain.testing.Launcher;
import dev.drain.testing.Ledger;
import dev.drain.testing.Slow;
import dev.drain.testing.Stack;
import dev.drain.testing.Trial;
import dev.drain.testing.WithPool;
import dev.drain.web.Server;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Parent and child contexts, the management port's among them.
 */
class ContextsIT {

	@ParameterizedTest
	@EnumSource(names = { "TOMCAT", "NETTY" })
	void closedEventOfTheManagementContextFindsThePoolOpen(Stack server) throws Exception {
		BesidePlainBoot
			.stop(ForkedApp.of(Query.class)
				.on(server)
				.with(Stack.ACTUATOR, Stack.JDBC)
				.properties("management.server.port=0", "management.server.address=127.0.0.1"),
					(trial) -> trial.sigtermAt("ready"))
			.assertExit(0);
	}

	@ParameterizedTest
	@EnumSource
	void webChildHasItsDelayAndItsParentClosesLast(Parent parent) throws Exception {
		Trial trial = BesidePlainBoot.stop(
				parent.fork()
					.environment("KUBERNETES_SERVICE_HOST", "127.0.0.1")
					.environment("KUBERNETES_SERVICE_PORT", "1")
					.properties("drain.timeout=15s", "drain.groups.stores.beans=pool"),
				(run) -> run.sigtermAt("ready"));
		assertThat(trial.assertExit(0).app().signalToExit()).isGreaterThan(Duration.ofSeconds(3));
		assertThat(trial.app().events()).endsWith("pool closed", "finished parent");
		assertThat(trial.app().output()).containsOnlyOnce("Exit 0");
	}

	@ParameterizedTest
	@EnumSource
	void webChildClosesItsStoresAndItsParentAfterAHang(Parent parent) throws Exception {
		try (ForkedApp app = parent.fork(HangIT.Destroy.class).properties("drain.groups.stores.timeout=2s").start()) {
			assertThat(app.sigterm().assertExit(1).events()).endsWith("pool closed", "finished parent");
		}
	}

	@ParameterizedTest
	@EnumSource
	void webChildKeepsTheApplicationsOwnExitCode(Parent parent) throws Exception {
		try (ForkedApp app = parent.fork().start()) {
			assertThat(app.callExit(3).assertExit(3).events()).endsWith("pool closed", "finished parent");
		}
	}

	@Test
	void parentWithTheStarterAnswersSignalsOnceItsChildHasClosed() throws Exception {
		try (ForkedApp app = Parent.WITH_STARTER.fork().start()) {
			app.callClose().awaitOutput("Drained in");
			assertThat(app.sigterm().assertExit(0).events()).endsWith("pool closed", "finished parent");
		}
	}

	@Test
	void failureInAParentWithTheStarterExitsOne() throws Exception {
		try (ForkedApp app = Parent.WITH_STARTER.fork().properties("broken=true").start()) {
			app.sigterm().assertExit(1);
		}
	}

	@Test
	@DisabledIfSystemProperty(named = "forked.classpath", matches = ".+",
			disabledReason = "The library's version goes with Spring Boot 4.2")
	@Slow
	void bootstrapContextLeavesTheDelayAlone() throws Exception {
		Trial trial = BesidePlainBoot.stop(ForkedApp.of(WithPool.class)
			.on(Stack.TOMCAT)
			.with(Stack.CLOUD)
			.properties("spring.main.cloud-platform=kubernetes")
			.jvmOptions("-Dspring.cloud.bootstrap.enabled=true"), (run) -> run.sigtermAt("ready"));
		assertThat(trial.assertExit(0).app().signalToExit()).isGreaterThan(Duration.ofSeconds(5));
	}

	@ParameterizedTest
	@EnumSource(names = { "TOMCAT", "NETTY" })
	@Slow
	void requestOnTheManagementPortFindsThePoolOpen(Stack server) throws Exception {
		BesidePlainBoot
			.stop(ForkedApp.of(Report.class)
				.on(server)
				.with(Stack.ACTUATOR, Stack.JDBC)
				.properties("management.server.port=0", "management.server.address=127.0.0.1",
						"management.endpoints.web.exposure.include=report"),
					(trial) -> trial
						.expect("report",
								Http.get(trial.app().managementPort(), "/actuator/report")
									.thenApply((response) -> response.statusCode() == 200))
						.sigtermAt("reporting"))
			.assertExit(0);
	}

	enum Parent {

		PLAIN, WITH_STARTER;

		ForkedApp.Builder fork(Class<?>... more) {
			return Server.TOMCAT.fork(more).mainClass(Child.class).environment("PARENT", name());
		}

	}

	static class Child {

		public static void main(String[] args) throws Exception {
			Class<?> parent = System.getenv("PARENT").equals("PLAIN") ? Shared.class : SharedWithStarter.class;
			Launcher.launch(new SpringApplicationBuilder(parent).child(), args);
		}

	}

	static class Shared {

		@Bean
		DisposableBean shared(Environment environment) {
			Ledger.accept("parent");
			return () -> {
				Assert.state(!environment.containsProperty("broken"), "disk full");
				Ledger.finish("parent");
			};
		}

	}

	@EnableAutoConfiguration
	static class SharedWithStarter extends Shared {

	}

	@WebEndpoint(id = "report")
	public static class Report {

		@Autowired
		private JdbcTemplate jdbc;

		@ReadOperation
		public String report() {
			Fixtures.event("reporting");
			Ledger.workIntoTheStop(3_000);
			return this.jdbc.queryForObject("select 'report'", String.class);
		}

	}

	static class Query {

		@Autowired
		private JdbcTemplate jdbc;

		@EventListener
		void onClosed(ContextClosedEvent event) {
			Ledger.accept(event.getApplicationContext().getId());
			this.jdbc.execute("select 1");
			Ledger.finish(event.getApplicationContext().getId());
		}

	}

}
