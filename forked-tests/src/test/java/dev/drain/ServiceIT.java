package dev.drain;

import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

import com.jayway.jsonpath.JsonPath;
import jakarta.annotation.PreDestroy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

import dev.drain.testing.ForkedApp;
import dev.drain.testing.Http;
import dev.drain.testing.Quick;
import dev.drain.testing.Stack;

import static dev.drain.testing.Fixtures.event;
import static dev.drain.testing.Fixtures.passGate;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * A whole service, with Tomcat, a real pool and Actuator on a port of its own.
 */
class ServiceIT {

	@Test
	@Quick
	void webThenWorkersThenStoresWithMetersAllTheWay(@TempDir Path folder) throws Exception {
		String url = "jdbc:h2:" + folder.resolve("orders") + ";DB_CLOSE_ON_EXIT=FALSE";
		try (ForkedApp app = ForkedApp.of(Service.class, Fulfilment.class)
			.on(Stack.TOMCAT)
			.with(Stack.ACTUATOR, Stack.JDBC)
			.properties("spring.datasource.url=" + url, "spring.task.execution.pool.core-size=1",
					"management.server.port=0", "management.server.address=127.0.0.1",
					"management.endpoints.web.exposure.include=health,metrics",
					"management.endpoint.health.probes.enabled=true", "drain.timeout=2m")
			.start()) {
			assertThat(app.output()).contains("Drain plan: web (requests", "workers (applicationTaskExecutor",
					"stores (dataSource)");
			CompletableFuture<HttpResponse<String>> order = Http.get(app.port(), "/orders");
			app.awaitEvent("at request").sigterm().awaitEvent("intake stopped");
			assertThat(Http.get(app.managementPort(), "/actuator/health/readiness").get().statusCode()).isEqualTo(503);
			assertThat(meter(app, "drain.stage?tag=stage:web")).isEqualTo(1);
			assertThat(meter(app, "drain.work.remaining?tag=resource:requests")).isEqualTo(1);

			app.open("request").awaitEvent("workers draining").awaitEvent("at task");
			assertThat(order.get().body()).isEqualTo("accepted");
			assertThat(Http.isOpen(app.port())).isFalse();
			assertThat(meter(app, "drain.stage?tag=stage:workers")).isEqualTo(1);
			assertThat(meter(app, "drain.work.remaining?tag=resource:applicationTaskExecutor")).isEqualTo(10);

			app.open("task").awaitEvent("at last store");
			assertThat(Http.get(app.managementPort(), "/actuator/health/liveness").get().statusCode()).isEqualTo(200);
			assertThat(meter(app, "drain.stage?tag=stage:stores")).isEqualTo(1);
			assertThat(meter(app, "drain.time.remaining")).isBetween(1.0, 120.0);
			assertThat(meter(app, "drain.group.duration?tag=group:workers&tag=outcome:finished")).isEqualTo(1);

			app.open("last store").assertExit(0);
			assertThat(app.output()).containsOnlyOnce("Shutdown completed").contains("(1 request)", "(10 tasks)");
			assertThat(app.output()).doesNotContain("WARN", "ERROR");
		}
		assertThat(new JdbcTemplate(new DriverManagerDataSource(url))
			.queryForList("select concat(count(*), ' ', what) from done group by what order by min(id)", String.class))
			.containsExactly("1 request", "10 task", "1 outbox");
	}

	@Test
	void planSaysHowToWatchADrainWhenThePortIsShared() throws Exception {
		try (ForkedApp app = ForkedApp.of()
			.on(Stack.TOMCAT)
			.with(Stack.ACTUATOR, Stack.JDBC)
			.properties("management.endpoints.web.exposure.include=metrics")
			.start()) {
			assertThat(app.sigterm().assertExit(0).output())
				.contains("set management.server.port=8081 to keep Actuator reachable");
		}
	}

	private static double meter(ForkedApp app, String query) throws Exception {
		String json = Http.get(app.managementPort(), "/actuator/metrics/" + query).get().body();
		return JsonPath.<Number>read(json, "$.measurements[0].value").doubleValue();
	}

	@RestController
	@EnableAsync
	static class Service {

		private final JdbcTemplate jdbc;

		private final Fulfilment fulfilment;

		Service(JdbcTemplate jdbc, Fulfilment fulfilment) {
			this.jdbc = jdbc;
			this.fulfilment = fulfilment;
			jdbc.execute("create table done (id identity, what varchar)");
		}

		@GetMapping("/orders")
		String order() {
			passGate("request");
			this.jdbc.update("insert into done (what) values ('request')");
			for (int i = 0; i < 10; i++) {
				this.fulfilment.fulfil();
			}
			return "accepted";
		}

		@PreDestroy
		void flush() {
			this.jdbc.update("insert into done (what) values ('outbox')");
		}

	}

	static class Fulfilment {

		@Autowired
		private JdbcTemplate jdbc;

		@Async
		public void fulfil() {
			passGate("task");
			this.jdbc.update("insert into done (what) values ('task')");
		}

		@Bean
		static Drainable witness() {
			return new Drainable() {
				@Override
				public void stopIntake() {
					event("intake stopped");
				}

				@Override
				public void drain(Duration timeLeft) {
					event("workers draining");
				}
			};
		}

		// The pool depends on it, so it closes after the pool
		@Bean
		static DisposableBean tunnel() {
			return () -> passGate("last store");
		}

		@Bean
		static BeanFactoryPostProcessor poolNeedsTheTunnel() {
			return (beanFactory) -> beanFactory.getBeanDefinition("dataSource").setDependsOn("tunnel");
		}

	}

}
