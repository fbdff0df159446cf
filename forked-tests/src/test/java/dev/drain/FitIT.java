package dev.drain;

import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;

import org.apache.catalina.Context;
import org.apache.catalina.startup.Tomcat;
import org.flywaydb.core.api.MigrationVersion;
import org.flywaydb.core.api.migration.JavaMigration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.web.servlet.support.SpringBootServletInitializer;
import org.springframework.cloud.context.refresh.ContextRefresher;
import org.springframework.cloud.openfeign.EnableFeignClients;
import org.springframework.cloud.openfeign.FeignClient;
import org.springframework.cloud.openfeign.FeignClientFactory;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.util.function.ThrowingConsumer;
import org.springframework.web.SpringServletContainerInitializer;
import org.springframework.web.bind.annotation.GetMapping;

import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Launcher;
import dev.drain.testing.NeverReady;
import dev.drain.testing.Slow;
import dev.drain.testing.Stack;
import dev.drain.testing.WithPool;

import static dev.drain.testing.Fixtures.event;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * The starter fits wherever Spring Boot runs.
 */
class FitIT {

	private static final String NEWER_BOOT = "The library's version goes with Spring Boot 4.2";

	@Test
	void warLeavesSignalsAloneAndDrainsWhenItIsUndeployed(@TempDir Path folder) throws Exception {
		ForkedApp.Builder builder = ForkedApp.of()
			.on(Stack.TOMCAT)
			.mainClass(Container.class)
			.jvmOptions("-Dcatalina.base=" + folder);
		try (ForkedApp app = builder.start()) {
			assertThat(app.output()).contains("does not own the JVM");
			assertThat(app.sigterm().assertExit(143).events()).containsExactly("ready", "container stops",
					"job drained", "pool closed");
		}
	}

	@Test
	@DisabledIfSystemProperty(named = "forked.classpath", matches = ".+", disabledReason = NEWER_BOOT)
	void springCloudsContextsStartNoDrain() throws Exception {
		try (ForkedApp app = ForkedApp.of(Job.class, Cloud.class)
			.on(Stack.TOMCAT)
			.with(Stack.CLOUD)
			.properties("spring.cloud.bootstrap.enabled=true")
			.jvmOptions("-Dspring.cloud.bootstrap.enabled=true")
			.start()) {
			assertThat(app.events()).containsExactly("parent bootstrap", "Feign has [inventory]", "ready");
			assertThat(app.sigterm().assertExit(0).events()).endsWith("job drained", "pool closed");
			assertThat(app.output()).containsOnlyOnce("Drain plan").containsOnlyOnce("draining");
		}
	}

	@Test
	@DisabledIfSystemProperty(named = "forked.classpath", matches = ".+", disabledReason = NEWER_BOOT)
	void migrationThatIsRunningFinishes(@TempDir Path folder) throws Exception {
		String url = "jdbc:h2:" + folder.resolve("db") + ";DB_CLOSE_ON_EXIT=FALSE";
		try (ForkedApp app = ForkedApp.of(SlowMigration.class)
			.with(Stack.JDBC, Stack.FLYWAY)
			.properties("spring.datasource.url=" + url)
			.launch()) {
			app.awaitEvent("migrating").sigterm().assertExit(143);
		}
		assertThat(new JdbcTemplate(new DriverManagerDataSource(url))
			.queryForObject("select \"success\" from \"flyway_schema_history\" where \"version\" = '1'", Boolean.class))
			.isTrue();
	}

	@Test
	void jobKeepsItsOwnExitCode() throws Exception {
		try (ForkedApp app = ForkedApp.of(Job.class, ExitsWithFive.class).launch()) {
			assertThat(app.assertExit(5).events()).containsExactly("job drained", "pool closed");
		}
	}

	@Test
	@Slow
	void signalAtAnyMomentOfStartUpEndsItAndIsNeverASuccess() throws Exception {
		ForkedApp.Builder builder = ForkedApp.of(Job.class, NeverReady.class)
			.on(Stack.TOMCAT)
			.properties("drain.timeout=50s");
		long start = System.nanoTime();
		try (ForkedApp app = builder.launch()) {
			app.awaitEvent("hanging");
		}
		long startUp = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
		Random random = new Random(1);
		for (int tenth = 0; tenth < 10; tenth++) {
			try (ForkedApp app = builder.launch()) {
				Fixtures.work((long) ((tenth + random.nextDouble()) * startUp / 10));
				app.sigterm().assertExit(143);
			}
		}
	}

	@Import(WithPool.class)
	static class Job {

		@Bean
		Drainable job() {
			return (timeLeft) -> event("job drained");
		}

	}

	static class ExitsWithFive {

		@Bean
		Launcher.AfterRun exit(ApplicationContext context) {
			return () -> System.exit(SpringApplication.exit(context, () -> 5));
		}

	}

	/**
	 * A servlet container with a shutdown hook of its own, which deploys the application.
	 */
	public static class Container extends SpringBootServletInitializer {

		public static void main(String[] args) throws Exception {
			Tomcat tomcat = new Tomcat();
			Context war = tomcat.addContext("", null);
			war.addServletContainerInitializer(new SpringServletContainerInitializer(), Set.of(Container.class));
			tomcat.start();
			Runtime.getRuntime().addShutdownHook(new Thread(() -> {
				event("container stops");
				ThrowingConsumer.of(Tomcat::stop).accept(tomcat);
			}));
			event("ready");
			System.in.read();
			Runtime.getRuntime().halt(99);
		}

		@Override
		protected SpringApplicationBuilder configure(SpringApplicationBuilder builder) {
			return builder.sources(Launcher.class, Job.class);
		}

	}

	@EnableFeignClients(clients = Inventory.class)
	static class Cloud {

		@Bean
		Launcher.AfterRun refresh(ApplicationContext context, ContextRefresher refresher, FeignClientFactory feign,
				Inventory inventory) {
			return () -> {
				event("parent " + context.getParent().getId());
				event("Feign has " + feign.getContextNames());
				refresher.refresh();
				feign.destroy();
			};
		}

	}

	// Never called
	@FeignClient(name = "inventory", url = "http://127.0.0.1:${local.server.port:0}")
	interface Inventory {

		@GetMapping("/plain Spring Boot")
		String plainBoot();

	}

	static class SlowMigration implements JavaMigration {

		@Override
		public MigrationVersion getVersion() {
			return MigrationVersion.fromVersion("1");
		}

		@Override
		public String getDescription() {
			return "orders";
		}

		@Override
		public Integer getChecksum() {
			return null;
		}

		@Override
		public boolean canExecuteInTransaction() {
			return true;
		}

		@Override
		public void migrate(org.flywaydb.core.api.migration.Context context) throws SQLException {
			event("migrating");
			Fixtures.work(2_000);
			try (Statement statement = context.getConnection().createStatement()) {
				statement.execute("create table orders (id int)");
			}
		}

	}

}
