package dev.drain.autoconfigure;

import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import com.jayway.jsonpath.JsonPath;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.mock.env.MockEnvironment;

import dev.drain.Drain;
import dev.drain.DrainGroup;
import dev.drain.internal.context.DrainCoordinator;
import dev.drain.internal.engine.Settings;
import dev.drain.testing.NulledApp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/**
 * The {@code drain.*} properties: their defaults, the forms that people type, and the
 * refusals.
 */
class SettingsTests {

	private final ApplicationContextRunner runner = new ApplicationContextRunner()
		.withConfiguration(AutoConfigurations.of(DrainAutoConfiguration.class))
		.withBean("orderFeed", AutoCloseable.class, () -> () -> {
		})
		.withBean("plain", Object.class, Object::new);

	@ParameterizedTest
	@CsvSource(delimiter = '|', textBlock = """
			                                                                          | 25000 | 30000
			drain.grace-period=10s                                                    |  8000 | 10000
			drain.gracePeriod=1m                                                      | 55000 | 60000
			drain.timeout=12S                                                         | 12000 | 30000
			drain.timeout=PT12S                                                       | 12000 | 30000
			drain.timeout=1500ms                                                      |  1500 | 30000
			drain.timeout=                                                            | 25000 | 30000
			drain.timeout=${stop.timeout:12s}                                         | 12000 | 30000
			drain.timeout=2m                                                          |120000 |125000
			drain.delay=0                                                             | 25000 | 30000
			K_SERVICE=orders                                                          |  8000 | 10000
			K_SERVICE=orders spring.main.cloud-platform=kubernetes                    | 25000 | 30000
			K_SERVICE=orders KUBERNETES_SERVICE_HOST=here                             | 25000 | 30000
			K_SERVICE=orders spring.lifecycle.timeout-per-shutdown-phase=90s          |  8000 | 10000
			K_SERVICE=orders drain.timeout=20s                                        | 20000 | 10000
			CLOUD_RUN_JOB=import                                                      |  8000 | 10000
			CLOUD_RUN_WORKER_POOL=mail                                                |  8000 | 10000
			DYNO=web.1 spring.lifecycle.timeout-per-shutdown-phase=90s                | 25000 | 30000
			spring.main.cloud-platform=azure_app_service                              |  4000 |  5000
			spring.main.cloud-platform=azure_app_service WEBSITES_CONTAINER_STOP_TIME_LIMIT=60   | 55000 | 60000
			spring.main.cloud-platform=azure_app_service WEBSITES_CONTAINER_STOP_TIME_LIMIT=1800 |115000 |120000
			VCAP_APPLICATION={}                                                       | 25000 | 30000
			FLY_APP_NAME=orders                                                       | 25000 | 30000
			RAILWAY_DEPLOYMENT_ID=1 RAILWAY_DEPLOYMENT_DRAINING_SECONDS=10            |  8000 | 10000
			RAILWAY_DEPLOYMENT_ID=1 RAILWAY_DEPLOYMENT_DRAINING_SECONDS=120           |115000 |120000
			RAILWAY_DEPLOYMENT_ID=1 RAILWAY_DEPLOYMENT_DRAINING_SECONDS=0             | 25000 | 30000
			RAILWAY_DEPLOYMENT_ID=1 RAILWAY_DEPLOYMENT_DRAINING_SECONDS=ten           | 25000 | 30000
			RAILWAY_DEPLOYMENT_ID=1                                                   | 25000 | 30000
			RAILWAY_DEPLOYMENT_ID=1 drain.grace-period=60s                            | 55000 | 60000
			RAILWAY_DEPLOYMENT_DRAINING_SECONDS=10                                    | 25000 | 30000
			spring.lifecycle.timeout-per-shutdown-phase=10s                           | 25000 | 30000
			spring.lifecycle.timeout-per-shutdown-phase=90s                           |100000 |105000
			spring.task.execution.shutdown.await-termination-period=45s               | 50000 | 55000
			spring.lifecycle.timeout-per-shutdown-phase=90s drain.grace-period=30s    | 25000 | 30000
			""")
	void timeoutAndGracePeriodFollowFromWhatIsSet(String properties, long timeout, long gracePeriod) {
		Settings settings = resolve(environment(properties), true, true);
		assertThat(settings.timeout()).hasMillis(timeout);
		assertThat(settings.gracePeriod()).hasMillis(gracePeriod);
	}

	@ParameterizedTest
	@CsvSource(delimiter = '|', textBlock = """
			spring.main.cloud-platform=kubernetes                    | true  | true  | 5000
			spring.main.cloud-platform=kubernetes drain.timeout=10s  | true  | true  | 2000
			spring.main.cloud-platform=kubernetes drain.delay=0s     | true  | true  | 0
			spring.main.cloud-platform=kubernetes                    | false | true  | 0
			spring.main.cloud-platform=kubernetes                    | true  | false | 0
			drain.delay=3s                                           | true  | false | 0
			drain.delay=3s                                           | true  | true  | 3000
			                                                         | true  | true  | 0
			""")
	void delayIsForAWebApplicationThatOwnsItsJvmOnKubernetes(String properties, boolean ownsJvm, boolean web,
			long delay) {
		assertThat(resolve(environment(properties), ownsJvm, web).delay()).hasMillis(delay);
	}

	@ParameterizedTest
	@CsvSource({ "HOME, Docker", "ECS_CONTAINER_METADATA_URI_V4, Amazon ECS", "FLY_APP_NAME, Fly.io",
			"KUBERNETES_SERVICE_HOST, Kubernetes" })
	void mainProcessOfAContainerIsOnDockerUnlessAnotherPlatformIsKnown(String variable, String platform) {
		assertThat(Platform.of(variables(Map.of(variable, "set")), true).name()).isEqualTo(platform);
	}

	@Test
	void kubernetesIsKnownByItsOwnVariableAlone() {
		assertThat(resolve(variables(Map.of("KUBERNETES_SERVICE_HOST", "here")), true, true).delay()).hasSeconds(5);
		assertThat(resolve(variables(Map.of("DB_SERVICE_HOST", "here", "DB_SERVICE_PORT", "1")), true, true).delay())
			.isZero();
	}

	@ParameterizedTest
	@ValueSource(strings = { "", "0" })
	void railwayWithoutDrainingTimeGetsAWarning(String seconds) {
		try (NulledApp app = new NulledApp()) {
			app.properties("RAILWAY_DEPLOYMENT_ID=1", "RAILWAY_DEPLOYMENT_DRAINING_SECONDS=" + seconds)
				.start()
				.advance(60_000);
			assertThat(app.log()).anyMatch((line) -> line.contains("Railway sends SIGKILL after 0s by default"));
		}
	}

	@Test
	void yamlAndVariablesAsPeopleTypeThemMeanTheSame() throws Exception {
		MockEnvironment yaml = new MockEnvironment();
		new YamlPropertySourceLoader().load("yaml", new ByteArrayResource("""
				drain:
				  gracePeriod: "40s"
				  timeout: 20S
				  second_signal: IGNORE
				  ignore: [ loop ]
				  groups:
				    WORKERS:
				      timeout: PT7S
				      beans:
				        - feed
				        - poller
				    web:
				""".getBytes())).forEach(yaml.getPropertySources()::addFirst);
		Settings fromVariables = resolve(variables(Map.of("DRAIN_GRACE_PERIOD", "40s", "DRAIN_TIMEOUT", "20s",
				"DRAIN_SECONDSIGNAL", "ignore", "DRAIN_IGNORE_0", "loop", "DRAIN_GROUPS_WORKERS_TIMEOUT", "7s",
				"DRAIN_GROUPS_WORKERS_BEANS", "feed, poller", "DRAIN_PORT", "tcp://a-service:80")), true, true);
		assertThat(resolve(yaml, true, true)).isEqualTo(fromVariables);
		assertThat(fromVariables.caps()).isEqualTo(Map.of(DrainGroup.WORKERS, Duration.ofSeconds(7)));
		assertThat(fromVariables.beans(DrainGroup.WORKERS)).containsExactly("feed", "poller");
		assertThat(fromVariables.haltingSignals()).isEmpty();
	}

	@Test
	void unknownGroupInAVariableIsRefused() {
		assertThatThrownBy(() -> resolve(variables(Map.of("DRAIN_GROUPS_WORKER_TIMEOUT", "7s")), true, true))
			.hasMessageContaining("unknown group 'worker'");
	}

	@ParameterizedTest
	@CsvSource(delimiter = '|', quoteCharacter = '"',
			textBlock = """
					drain.timeout=25                         | drain.timeout is 25 without a unit           | Write 25s
					drain.timeout=${stop.timeout:25}         | drain.timeout is 25 without a unit           | Write 25s
					drain.groups.web.timeout=5               | drain.groups.web.timeout is 5 without a unit | Write 5s
					drain.grace-period=-1s                   | drain.grace-period is -1s, which is negative | Set drain.grace-period
					drain.timeout=1.5s                       | drain.timeout is '1.5s', which is not a      | 1500ms
					drain.timeout=0                          | drain.timeout is 0                           | drain.enabled
					drain.timeout=30s drain.grace-period=30s | not below drain.grace-period (30s)           | remove it to get 25s
					drain.delay=25s                          | not below drain.timeout (25s)                | Lower drain.delay
					drain.groups.worker.timeout=5s           | unknown group 'worker'                       | web, workers and stores
					drain.timout=5s                          | drain.timout is not a property               | drain.timeout
					drain.stall-timeout=25s                  | not below drain.timeout (25s)                | Lower drain.stall-timeout
					drain.stall-timeout=0s                   | leaves no time to wait                       | add threads to drain.ignore
					drain.stall-timeout=8                    | without a unit                               | Write 8s
					drain.stall-timout=8s                    | is not a property                            | drain.stall-timeout
					drain.dealy=5s                           | drain.dealy is not a property                | drain.delay
					drain.grace_perod=5s                     | drain.graceperod is not a property           | drain.grace-period
					drain.workers.timeout=5s                 | drain.workers.timeout is not a property      | drain.groups.workers.timeout
					drain.web.stream.timeout=5s              | drain.web.stream.timeout is not a property   | drain.web.streams.timeout
					drain.groups.web.beans=order-feed        | drain.groups.web.beans names 'order-feed'    | Did you mean 'orderFeed'?
					drain.groups.web.beans=plain             | not a singleton with a stop or destroy method | Remove it
					drain.groups.web.beans=orderFeed drain.groups.stores.beans=orderFeed | and so does      | one group
					""")
	void startUpFailsNamingThePropertyAndTheFix(String properties, String description, String action) {
		this.runner.withPropertyValues(properties.split(" ")).run((context) -> {
			assertThat(context).hasFailed();
			FailureAnalysis analysis = new InvalidDrainPropertyFailureAnalyzer().analyze(context.getStartupFailure());
			assertThat(analysis).as("analysis of %s", context.getStartupFailure()).isNotNull();
			assertThat(analysis.getDescription()).contains(description);
			assertThat(analysis.getAction()).contains(action);
		});
	}

	@ParameterizedTest
	@ValueSource(strings = { "drain=1", "drain.web=true", "drain.pump-url=pump", "drain.pump.timeout=25",
			"drain.db=orders", "drain.relay=on", "drain.replay=5s", "drain.groups.north=2", "drain.ignore=nobody",
			"drain.enabled=${UNSET:}", "drain.second-signal=",
			"spring.task.execution.shutdown.await-termination-period=9223372036854775807ms" })
	void whatIsNoSlipStarts(String property) {
		this.runner.withPropertyValues(property)
			.run((context) -> assertThat(context).getBeans(DrainCoordinator.class).hasSize(1));
	}

	@ParameterizedTest
	@CsvSource({ "false, 0", "off, 0", "FALSE, 0", "yes, 1", "true, 1" })
	void enabledIsReadAsABoolean(String value, int coordinators) {
		this.runner.withPropertyValues("drain.enabled=" + value)
			.run((context) -> assertThat(context).getBeans(DrainCoordinator.class).hasSize(coordinators));
	}

	@Test
	void codeThatUsesTheDrainBeanStillStartsWhenDisabled() {
		this.runner.withPropertyValues("drain.enabled=false").run((context) -> {
			Drain drain = context.getBean(Drain.class);
			drain.hold("export");
			assertThat(drain.isDraining()).isFalse();
			assertThat(drain.snapshot().work()).isEmpty();
		});
	}

	@Test
	void metadataDescribesEveryProperty() throws Exception {
		URL classes = DrainProperties.class.getProtectionDomain().getCodeSource().getLocation();
		String metadata = Files
			.readString(Path.of(classes.toURI()).resolve("META-INF/spring-configuration-metadata.json"));
		List<String> described = JsonPath.read(metadata, "$.properties[?(@.description && @.name =~ /drain.*/)].name");
		String manual = Files.readString(Path.of("../docs/configuration.md"));
		List<String> documented = Pattern.compile("(?m)^\\| `(drain\\.[^`]+)`")
			.matcher(manual)
			.results()
			.flatMap((row) -> Stream.of("web", "workers", "stores")
				.map((group) -> row.group(1).replace("<group>", group)))
			.distinct()
			.toList();
		assertThat(described).contains("drain.timeout").containsExactlyInAnyOrderElementsOf(documented);
	}

	private static MockEnvironment environment(String properties) {
		MockEnvironment environment = new MockEnvironment();
		if (properties != null) {
			TestPropertyValues.of(properties.split(" ")).applyTo(environment);
		}
		return environment;
	}

	private static MockEnvironment variables(Map<String, Object> variables) {
		MockEnvironment environment = new MockEnvironment();
		environment.getPropertySources().addFirst(new SystemEnvironmentPropertySource("systemEnvironment", variables));
		return environment;
	}

	private static Settings resolve(MockEnvironment environment, boolean ownsJvm, boolean web) {
		return new SettingsResolver(StrictBinding.bind(environment), environment, Platform.of(environment, false),
				Duration.ZERO)
			.resolve(ownsJvm, web ? SettingsResolver.Server.WEB : SettingsResolver.Server.NONE,
					new DefaultListableBeanFactory());
	}

}
