package dev.drain;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.quartz.impl.SchedulerRepository;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.event.EventListener;
import org.springframework.core.io.ClassPathResource;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.util.ReflectionUtils;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

import dev.drain.internal.adapter.Declaration;
import dev.drain.internal.adapter.Library;
import dev.drain.internal.engine.Internals;
import dev.drain.internal.pending.ReactorInternals;
import dev.drain.internal.web.jetty.JettyInternals;
import dev.drain.internal.web.netty.NettyInternals;
import dev.drain.internal.web.tomcat.TomcatInternals;
import dev.drain.testing.Declarations;
import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Http;
import dev.drain.testing.Launcher;
import dev.drain.testing.Quick;
import dev.drain.testing.Stack;
import dev.drain.testing.TestedVersions;
import dev.drain.web.RawClient;
import dev.drain.web.Server;
import dev.drain.web.Transport;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * What the starter reaches by name is as it expects, in whatever version of Spring Boot
 * the tests are run against. If it is not, the application works and a stop exits 143.
 */
class InternalsIT {

	@Test
	@Quick
	void everyLibraryThatIsPresentFits() throws Exception {
		try (ForkedApp app = ForkedApp.of()
			.with(Stack.values())
			.mainClass(Check.class)
			.jvmOptions("-Xshare:auto")
			.launch()) {
			assertThat(app.assertExit(0).eventsStartingWith("misfit ")).isEmpty();
			assertThat(app.eventsStartingWith("fits ")).contains("Spring", "Tomcat", "Jetty", "Reactor", "Kafka",
					"RabbitMQ", "Quartz");
		}
	}

	@Test
	void versionsOnTheClassPathAreThoseThatAreClaimed() throws Exception {
		Assumptions.assumeTrue(TestedVersions.OLDEST || System.getProperty("forked.classpath") == null,
				"Its versions are in between");
		TestedVersions.assertClaimed(Stack.allJars(), TestedVersions.OLDEST, (artifact) -> true);
	}

	static Stream<Arguments> coreDeclarations() {
		return Stream
			.of(Arguments.of(Internals.class, Server.TOMCAT), Arguments.of(ReactorInternals.class, Server.NETTY),
					Arguments.of(TomcatInternals.class, Server.TOMCAT),
					Arguments.of(JettyInternals.class, Server.JETTY), Arguments.of(NettyInternals.class, Server.NETTY))
			.flatMap((pair) -> Stream.of(((Class<?>) pair.get()[0]).getDeclaredFields())
				.filter((field) -> Declaration.class.isAssignableFrom(field.getType())
						&& !field.getName().equals("CANCELS_ON_CLOSE"))
				.map((field) -> Arguments.of(field.getDeclaringClass(), field.getName(), pair.get()[1])));
	}

	@ParameterizedTest
	@MethodSource("coreDeclarations")
	@DisabledIfSystemProperty(named = "forked.classpath", matches = ".+", disabledReason = "Once is enough")
	void applicationWorksWithoutOneOfThemAndItsStopIsUnconfirmed(Class<?> library, String declaration, Server server)
			throws Exception {
		try (ForkedApp app = server.fork(Busy.class)
			.with(Stack.REACTOR)
			.mainClass(Renaming.class)
			.environment("RENAMED", library.getName() + "#" + declaration)
			.properties("drain.web.streams.timeout=0s", "spring.reactor.netty.shutdown-quiet-period=0s")
			.start();
				RawClient stream = new RawClient(app, Transport.CLEAR).get("/subscription");
				RawClient socket = new RawClient(app, Transport.CLEAR).upgrade("/socket")) {
			assertThat(Http.get(app.port(), "/busy").get().body()).as(app::output).isEqualTo("done");
			if (declaration.equals("SESSION_DELEGATE")) {
				// A socket that is not tracked holds up the server, as on plain Spring
				// Boot
				socket.close();
			}
			app.awaitEvent("subscribed").awaitOutput("Not watched in a drain").sigterm();
			assertThat(app.assertExit(143).output()).contains("Cannot vouch for");
		}
	}

	@ParameterizedTest
	@CsvSource({ "member, '', 143", "member, drainQuartzAdapter, 0", "class, '', 143" })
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
	 * Uses each hook that the starter has in an application's own calls.
	 */
	@RestController
	@EnableScheduling
	static class Busy {

		@Autowired
		private ApplicationEventPublisher events;

		@GetMapping("/busy")
		CompletableFuture<String> busy() {
			this.events.publishEvent(new Order());
			Mono.delay(Duration.ofMillis(10)).subscribe();
			Flux.interval(Duration.ofMillis(10)).take(1).subscribe();
			return Mono.delay(Duration.ofMillis(10)).thenReturn("done").toFuture();
		}

		@EventListener
		Mono<Void> on(Order order) {
			return Mono.delay(Duration.ofMillis(10)).then();
		}

		@Scheduled(fixedRate = 100)
		Mono<Void> tick() {
			return Mono.empty();
		}

		record Order() {

		}

	}

	static class Renaming {

		public static void main(String[] args) throws Exception {
			String[] name = System.getenv("RENAMED").split("#");
			Declarations.hide((Declaration<?>) ReflectionUtils
				.getField(accessible(Class.forName(name[0]).getDeclaredField(name[1])), null));
			Launcher.main(args);
		}

		private static Field accessible(Field field) {
			field.setAccessible(true);
			return field;
		}

	}

	/**
	 * Renames a private field of Quartz, or moves the class that the adapter looks for.
	 */
	static class WithAnotherQuartz {

		public static void main(String[] args) throws Exception {
			if (System.getenv("CHANGE").equals("member")) {
				// A name in the constant pool follows its length
				defineBeside(SchedulerRepository.class, "StdScheduler", "\0\5sched", "\0\5other");
			}
			else {
				defineBeside(Class.forName("dev.drain.internal.library.quartz.QuartzDrainAutoConfiguration"),
						"QuartzLibrary", "quartz.SchedulerFactoryBean", "future.SchedulerFactoryBean");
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
			for (Library library : TestedVersions.libraries()) {
				if (Declarations.isPresent(library)) {
					Fixtures.event(
							library.findMismatch().map((error) -> "misfit " + error).orElse("fits " + library.name()));
				}
			}
		}

	}

}
