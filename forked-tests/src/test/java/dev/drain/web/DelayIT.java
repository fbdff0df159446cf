package dev.drain.web;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

import dev.drain.testing.Advice;
import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Slow;
import dev.drain.testing.Stack;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * The default delay lasts as long as a load balancer sends requests.
 */
class DelayIT {

	private static final String WARNING = "Requests were still arriving";

	private static final Call ORDER = new Call("/hello", "curl");

	private static final Call LIVENESS = new Call("/manage/health/liveness", "curl");

	@ParameterizedTest
	@EnumSource
	void requestsFromALateBalancerAreAnsweredAndProbesDoNotCount(Server server) throws Exception {
		try (ForkedApp app = onKubernetes(server).with(Stack.ACTUATOR)
			.properties("management.endpoints.web.base-path=/manage")
			.start()) {
			// The first request is slow
			send(app, Duration.ofMillis(100), ORDER, LIVENESS);
			app.sigterm();
			assertThat(send(app, Duration.ofMillis(5_500), ORDER)).as(app::output).isTrue();
			send(app, Fixtures.TIMEOUT, LIVENESS, new Call("/ready", "curl"), new Call("/hello", "kube-probe/1.33"));
			assertThat(app.assertExit(0).output()).contains("Drain plan: delay 5s to 12.5s > web")
				.doesNotContain(WARNING);
			assertThat(delayOf(app)).isBetween(6.5, 11.0);
		}
	}

	@Test
	@Slow
	void trafficThatNeverEndsGetsHalfOfTheTimeoutAndOneWarning() throws Exception {
		ForkedApp.Builder service = onKubernetes(Server.TOMCAT).properties("drain.timeout=10s",
				"spring.task.execution.shutdown.await-termination-period=8s");
		try (ForkedApp app = service.start()) {
			send(app.sigterm(), Fixtures.TIMEOUT, ORDER);
			assertThat(app.assertExit(0).output()).containsOnlyOnce(WARNING).contains("Set drain.delay");
			assertThat(delayOf(app)).isBetween(5.0, 6.5);
			service.properties(Advice.settingIn(app.output(), "drain.delay"));
		}
		try (ForkedApp app = service.start()) {
			assertThat(send(app.sigterm(), Duration.ofMillis(5_200), ORDER)).isTrue();
			assertThat(app.assertExit(0).output()).doesNotContain(WARNING);
		}
	}

	@Test
	void delayThatTheUserHasSetIsExact() throws Exception {
		try (ForkedApp app = onKubernetes(Server.TOMCAT).properties("drain.delay=2s").start()) {
			send(app.sigterm(), Fixtures.TIMEOUT, ORDER);
			assertThat(app.assertExit(0).output()).doesNotContain(WARNING);
			assertThat(delayOf(app)).isBetween(2.0, 3.5);
		}
	}

	@Test
	void probeUnderWebFluxsBasePathDoesNotCount() throws Exception {
		try (ForkedApp app = onKubernetes(Server.NETTY).with(Stack.ACTUATOR)
			.properties("drain.timeout=10s", "spring.webflux.base-path=/shop")
			.start()) {
			send(app.sigterm(), Fixtures.TIMEOUT, new Call("/shop/actuator/health/liveness", "curl"));
			assertThat(app.assertExit(0).output()).doesNotContain(WARNING);
		}
	}

	private static ForkedApp.Builder onKubernetes(Server server) {
		return server.fork(Readiness.class).properties("spring.main.cloud-platform=kubernetes");
	}

	/**
	 * Send some requests in turn.
	 * @return whether all were answered until the time was up
	 */
	private static boolean send(ForkedApp app, Duration time, Call... requests) throws InterruptedException {
		HttpClient client = HttpClient.newHttpClient();
		try {
			for (Instant end = Instant.now().plus(time); Instant.now().isBefore(end); Thread.sleep(200)) {
				for (Call request : requests) {
					client.send(HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + app.port() + request.path()))
						.version(HttpClient.Version.HTTP_1_1)
						.header("User-Agent", request.userAgent())
						.build(), HttpResponse.BodyHandlers.discarding());
				}
			}
			return true;
		}
		catch (IOException ex) {
			return false;
		}
	}

	private static double delayOf(ForkedApp app) {
		Matcher summary = Pattern.compile("Drained in \\S+ delay ([\\d.]+)s, web").matcher(app.output());
		assertThat(summary.find()).as(app::output).isTrue();
		return Double.parseDouble(summary.group(1));
	}

	private record Call(String path, String userAgent) {
	}

	@RestController
	static class Readiness {

		@GetMapping("/ready")
		ResponseEntity<Void> ready() {
			return ResponseEntity.status(HttpStatus.SERVICE_UNAVAILABLE).build();
		}

	}

}
