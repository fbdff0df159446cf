package dev.drain.web;

import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

import org.springframework.beans.DirectFieldAccessor;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

import dev.drain.testing.BesidePlainBoot;
import dev.drain.testing.Ledger;
import dev.drain.testing.Slow;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * A wait that the user has set on the server is honoured.
 */
class ServerWaitsIT {

	@Test
	@Slow
	void jettysStopTimeoutStillFollowsThePhaseTimeout() throws Exception {
		assertThat(BesidePlainBoot
			.stop(Server.JETTY.fork(SlowStop.class).properties("spring.lifecycle.timeout-per-shutdown-phase=1s"),
					(trial) -> {
						try (RawClient client = new RawClient(trial.app(), Transport.CLEAR).get("/export")) {
							trial.sigtermAt("accepted export");
						}
					})
			.finished()).contains("export");
	}

	@Test
	@Slow
	void nettysQuietPeriodIsNotShortenedOnceItHasBeenRaised() throws Exception {
		assertThat(BesidePlainBoot
			.stop(Server.NETTY.fork(LateWork.class)
				.properties("spring.reactor.netty.shutdown-quiet-period=6s", "drain.timeout=9s"),
					(trial) -> trial.app().sigterm())
			.finished()).contains("late");
	}

	@RestController
	static class SlowStop {

		// By reflection, since the server's class differs between Spring Boot 3.5 and 4
		@EventListener
		void onReady(ApplicationReadyEvent event) {
			new DirectFieldAccessor(event.getApplicationContext()).setPropertyValue("webServer.server._stopTimeout",
					10_000L);
		}

		@GetMapping("/export")
		void export() {
			Ledger.job("export", 4_000).run();
		}

	}

	static class LateWork {

		@EventListener(ContextClosedEvent.class)
		void onClosed() {
			Ledger.accept("late");
			Mono.delay(Duration.ofMillis(5_500)).subscribe((tick) -> Ledger.finish("late"));
		}

	}

	@Test
	void immediateShutdownStillAwaitsAPoolWhoseThreadsAreNamedRequests() throws Exception {
		assertThat(BesidePlainBoot.stop(Server.TOMCAT.fork(NamedRequests.class).properties("server.shutdown=immediate"))
			.assertExit(0)
			.finished()).containsExactly("task");
	}

	static class NamedRequests {

		NamedRequests() {
			ExecutorService pool = Executors.newFixedThreadPool(1, new CustomizableThreadFactory("requests-"));
			Ledger.onArrival(() -> pool.execute(Ledger.job("task", 2_000)));
		}

	}

}
