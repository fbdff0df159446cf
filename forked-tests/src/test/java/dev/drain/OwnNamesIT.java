package dev.drain;

import org.junit.jupiter.api.Test;

import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.web.annotation.WebEndpoint;
import org.springframework.context.annotation.Bean;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

import dev.drain.testing.BesidePlainBoot;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Http;
import dev.drain.testing.Quick;
import dev.drain.testing.Stack;
import dev.drain.testing.Trial;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * The application's own keys, variables and endpoint are its own business.
 */
class OwnNamesIT {

	@Test
	@Quick
	void applicationThatUsesTheNameDrainItselfStartsAndDrains() throws Exception {
		Trial trial = BesidePlainBoot.stop(ForkedApp.of(Plumbing.class)
			.on(Stack.TOMCAT)
			.with(Stack.ACTUATOR)
			.environment("DRAIN", "1")
			.properties("drain.enabled=${UNSET:}", "drain.pump-url=pump", "drain.ignore=anotherServicesLoop",
					"management.endpoints.web.exposure.include=*"),
				(run) -> {
					assertThat(Http.get(run.app().port(), "/actuator/drain").get().body()).isEqualTo("open");
					run.sigtermAt("ready");
				});
		trial.assertExit(0);
	}

	static class Plumbing {

		@Bean
		Valve drainEndpoint() {
			return new Valve();
		}

		@Bean
		ThreadPoolTaskExecutor patient() {
			ThreadPoolTaskExecutor executor = new ThreadPoolTaskExecutor();
			executor.setAwaitTerminationMillis(Long.MAX_VALUE);
			return executor;
		}

	}

	@WebEndpoint(id = "drain")
	public static class Valve {

		@ReadOperation
		public String state() {
			return "open";
		}

	}

}
