package dev.drain;

import java.util.stream.Stream;

import org.junit.jupiter.api.Test;

import dev.drain.internal.support.Internals;
import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Stack;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * The private members that the starter reads are as it expects, in whatever version of
 * Spring Boot the tests are run against.
 */
class InternalsIT {

	@Test
	void nothingIsUnwatched() throws Exception {
		try (ForkedApp app = ForkedApp.of()
			.with(Stack.values())
			.mainClass(Check.class)
			.jvmOptions("-Xshare:auto")
			.launch()) {
			assertThat(app.assertExit(0).events()).containsExactly("not watched []",
					"found Tomcat, Jetty, Kafka, RabbitMQ and Quartz: true");
		}
	}

	static class Check {

		public static void main(String[] args) {
			Fixtures.event("not watched " + Internals.notWatched());
			Fixtures.event("found Tomcat, Jetty, Kafka, RabbitMQ and Quartz: " + Stream.of(Internals.values())
				.filter((internal) -> internal.name().matches("(TOMCAT|JETTY|KAFKA|RABBIT|QUARTZ).*")
						&& internal != Internals.KAFKA_AWAITS_FUTURES)
				.allMatch((internal) -> internal.member().find() != null));
		}

	}

}
