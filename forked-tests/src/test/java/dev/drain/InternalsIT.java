package dev.drain;

import java.lang.invoke.MethodHandles;
import java.nio.charset.StandardCharsets;
import java.util.stream.Stream;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.quartz.impl.SchedulerRepository;

import org.springframework.core.io.ClassPathResource;

import dev.drain.internal.integration.AdapterSupport;
import dev.drain.internal.support.Internals;
import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Launcher;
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

	@ParameterizedTest
	@CsvSource({ "member, '', 143", "member, drainQuartzAdapter, 0", "constructor, '', 143" })
	void libraryInUseThatDoesNotFitItsAdapterIsUnconfirmedUnlessIgnored(String change, String ignored, int code)
			throws Exception {
		try (ForkedApp app = ForkedApp.of()
			.with(Stack.JDBC, Stack.QUARTZ)
			.mainClass(WithAnotherQuartz.class)
			.environment("CHANGE", change)
			.properties("drain.ignore=" + ignored)
			.start()) {
			assertThat(app.output()).contains("Not watched in a drain");
			assertThat(app.sigterm().assertExit(code).output().contains("Cannot vouch for drainQuartzAdapter"))
				.isEqualTo(code != 0);
		}
	}

	/**
	 * Renames a private field of Quartz, or a class that creating its adapter needs.
	 */
	static class WithAnotherQuartz {

		public static void main(String[] args) throws Exception {
			if (System.getenv("CHANGE").equals("member")) {
				// A name in the constant pool follows its length
				defineBeside(SchedulerRepository.class, "StdScheduler", "\0\5sched", "\0\5other");
			}
			else {
				defineBeside(AdapterSupport.class, "QuartzAdapter", "core/JobRunShell", "gone/JobRunShell");
			}
			Launcher.main(args);
		}

		private static void defineBeside(Class<?> neighbour, String name, String from, String to) throws Exception {
			String bytes = new ClassPathResource(name + ".class", neighbour)
				.getContentAsString(StandardCharsets.ISO_8859_1);
			MethodHandles.privateLookupIn(neighbour, MethodHandles.lookup())
				.defineClass(bytes.replace(from, to).getBytes(StandardCharsets.ISO_8859_1));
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
