package dev.drain;

import java.time.Duration;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import reactor.core.publisher.Mono;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.devtools.restart.Restarter;

import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Launcher;
import dev.drain.testing.Stack;

import static dev.drain.testing.Fixtures.event;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * An application that DevTools restarts.
 */
@DisabledIfSystemProperty(named = "forked.classpath", matches = ".+",
		disabledReason = "The version of DevTools goes with Spring Boot 4.2")
class DevToolsIT {

	@Test
	void ctrlCDrainsAndAwaitsASubscriptionAfterThreeRestarts() throws Exception {
		try (ForkedApp app = ForkedApp.of().with(Stack.DEV_TOOLS, Stack.REACTOR).mainClass(Restarting.class).start()) {
			// Past the deadline that a restart might have left behind
			Fixtures.work(3_500);
			app.open("subscribe").awaitEvent("subscribed");
			assertThat(app.sigint().assertExit(0).events()).containsSubsequence("completed", "pool closed")
				.filteredOn("job drained"::equals)
				.hasSize(4);
			assertThat(app.output()).containsOnlyOnce("SIGINT: draining")
				.doesNotContain("Still", "does not own", "ERROR");
		}
	}

	static class Restarting {

		public static void main(String[] args) {
			// Static fields do not survive a restart
			int restarts = Integer.getInteger("restarts", 0);
			boolean last = restarts == 3;
			System.setProperty("drain.timeout", last ? "25s" : "3s");
			SpringApplication.run(new Class<?>[] { Launcher.class, FitIT.Job.class }, args);
			System.setProperty("restarts", String.valueOf(restarts + 1));
			Thread main = Thread.currentThread();
			Fixtures.daemon("restarter", () -> {
				main.join();
				if (last) {
					subscribeOnRequest();
				}
				else {
					Restarter.getInstance().restart();
				}
			});
		}

		private static void subscribeOnRequest() throws Exception {
			event("ready");
			System.in.read();
			Mono.delay(Duration.ofSeconds(2)).subscribe((tick) -> event("completed"));
			event("subscribed");
		}

	}

}
