package dev.drain;

import java.util.List;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

import dev.drain.ProcessWrapper.Signal;
import dev.drain.testing.NulledApp;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * What is said after start-up about times that do not fit.
 */
class WarningTests {

	@AutoClose
	private final NulledApp app = new NulledApp();

	@ParameterizedTest
	@CsvSource(delimiter = '|',
			textBlock = """
					VCAP_APPLICATION={}                          | Cloud Foundry sends SIGKILL after 10s by default, but the timeout is 25s. Set drain.grace-period
					NOMAD_ALLOC_ID=1                             | Nomad sends SIGKILL after 5s by default
					FLY_APP_NAME=orders                          | Fly.io sends SIGKILL after 5s by default
					K_SERVICE=orders drain.grace-period=30s      | Cloud Run sends SIGKILL after 10s, but the timeout is 25s. Remove
					KUBERNETES_SERVICE_HOST=here spring.lifecycle.timeout-per-shutdown-phase=45s | Kubernetes sends SIGKILL after 30s by default, but the timeout is 50s
					DYNO=web.1 spring.task.execution.shutdown.await-termination-period=1m        | await-termination-period waits 60s, but work is cut after 22500ms
					""")
	void oneLineNamesTheProblemAndItsFix(String properties, String warning) {
		this.app.properties(properties.split(" ")).start().advance(60_000);
		assertThat(warnings()).singleElement().asString().contains(warning);
	}

	@ParameterizedTest
	@ValueSource(strings = { "drain.enabled=true", "KUBERNETES_SERVICE_HOST=here", "K_SERVICE=orders", "DYNO=web.1",
			"FLY_APP_NAME=orders drain.grace-period=60s", "VCAP_APPLICATION={} drain.timeout=8s",
			"spring.lifecycle.timeout-per-shutdown-phase=90s" })
	void healthyServiceGetsNone(String properties) {
		this.app.properties(properties.split(" ")).start().advance(60_000);
		assertThat(warnings()).isEmpty();
	}

	@Test
	void waitThatIsSetInCodeIsNamedByItsBean() {
		ThreadPoolTaskExecutor mail = new ThreadPoolTaskExecutor();
		mail.setAwaitTerminationSeconds(60);
		this.app.properties("drain.timeout=10s").bean("mail", mail).start().advance(60_000);
		assertThat(warnings()).singleElement().asString().contains("mail waits 60s, but work is cut after 9s");
	}

	@Test
	void herokusRepeatedSigtermIsNoSecondSignal() {
		this.app.properties("DYNO=web.1").drainable("job", DrainGroup.WORKERS, this.app.work("job", 9)).start();
		assertThat(this.app.sigterm().advance(2_000).sigterm().advance(2_000).exits.codes()).isEmpty();
		this.app.process.simulateSignal(Signal.SIGINT);
		assertThat(this.app.advance(1_000).exits.codes()).containsExactly(1);
	}

	private List<String> warnings() {
		return this.app.log().stream().filter((line) -> line.startsWith("Drain warnings: ")).toList();
	}

}
