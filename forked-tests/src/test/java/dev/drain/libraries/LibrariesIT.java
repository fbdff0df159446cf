package dev.drain.libraries;

import java.time.Duration;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import io.awspring.cloud.sqs.config.SqsMessageListenerContainerFactory;
import org.apache.kafka.common.TopicPartition;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.EnumSource.Mode;
import org.junit.jupiter.params.provider.MethodSource;
import software.amazon.awssdk.services.sqs.SqsAsyncClient;

import org.springframework.amqp.rabbit.listener.MessageListenerContainer;
import org.springframework.amqp.rabbit.listener.SimpleMessageListenerContainer;
import org.springframework.boot.availability.AvailabilityChangeEvent;
import org.springframework.boot.availability.ReadinessState;
import org.springframework.cloud.stream.binder.kafka.KafkaListenerContainerCustomizer;
import org.springframework.cloud.stream.config.ListenerContainerCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.event.EventListener;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.listener.ChannelTopic;
import org.springframework.data.redis.listener.RedisMessageListenerContainer;
import org.springframework.kafka.support.KafkaHeaders;
import org.springframework.messaging.Message;
import org.springframework.util.StringUtils;

import dev.drain.testing.BesidePlainBoot;
import dev.drain.testing.EveryCase;
import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Http;
import dev.drain.testing.Ledger;
import dev.drain.testing.Slow;
import dev.drain.testing.Stack;
import dev.drain.testing.Trial;

import static dev.drain.testing.Fixtures.event;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * What each library gets with only the starter added, on real servers.
 */
class LibrariesIT {

	private static final int BACKLOG = 40;

	@AutoClose
	private static final Servers servers = new Servers();

	@ParameterizedTest
	@EnumSource(mode = Mode.EXCLUDE, names = { "REDIS_SUBSCRIPTION", "QUARTZ" })
	@Slow
	void jobOutlastsTheLibrarysOwnLimit(Library library) throws Exception {
		ForkedApp.Builder builder = library.fork(servers)
			.properties("jobs=1", "into-the-stop=true", "drain.timeout=50s",
					"millis=" + library.limit().plusSeconds(2).toMillis());
		try (ForkedApp app = builder.start()) {
			app.open(Ledger.ARRIVAL).awaitEvent("accepted 0").sigterm().assertExit(0);
			assertThat(app.events()).contains("finished 0");
			assertThat(app.output()).containsPattern("workers \\([^)]*" + library.member());
		}
	}

	@ParameterizedTest
	@EnumSource(mode = Mode.EXCLUDE, names = { "REDIS_TOPIC", "QUARTZ" })
	@EveryCase
	void backlogIsLeftForTheNextInstanceAndNothingIsRepeated(Library library) throws Exception {
		// The Kafka binder works through a whole poll, which must not hold the backlog
		ForkedApp.Builder builder = library.fork(servers)
			.properties("spring.cloud.stream.kafka.binder.consumer-properties.max.poll.records=5");
		Trial first = BesidePlainBoot.stop(builder.properties("jobs=" + BACKLOG, "millis=700"), (trial) -> {
			trial.app().awaitEvent("arrived").awaitEvents("one finished", 2).sigterm().awaitExit();
			// Whatever it has not touched is for the second start to find
			Set<String> untouched = everyJob();
			untouched.removeIf((id) -> trial.app().events().contains("accepted " + id));
			trial.givenBack(untouched);
		}).assertExit(0);
		Set<String> left = everyJob();
		left.removeAll(first.finished());
		assertThat(left).hasSizeGreaterThan(5);
		try (ForkedApp next = builder.properties("trial=" + first.name(), "millis=0").start()) {
			next.awaitEvents("one finished", left.size()).open("late").awaitEvent("finished late");
			next.sigterm().assertExit(0);
			left.add("late");
			assertThat(next.events()).doesNotContain("stranded")
				.filteredOn((event) -> event.startsWith("accepted "))
				.containsExactlyInAnyOrderElementsOf(left.stream().map((id) -> "accepted " + id).toList());
		}
	}

	private static Set<String> everyJob() {
		return IntStream.range(0, BACKLOG).mapToObj(String::valueOf).collect(Collectors.toCollection(TreeSet::new));
	}

	@ParameterizedTest
	@EnumSource(mode = Mode.EXCLUDE, names = { "STREAM_RABBIT", "REDIS_STREAM", "REDIS_SUBSCRIPTION", "QUARTZ" })
	void hungJobIsNamedWithWhereItIsStuck(Library library) throws Exception {
		try (ForkedApp app = library.fork(servers).properties("jobs=1", "millis=600000", "drain.timeout=3s").start()) {
			assertThat(app.open(Ledger.ARRIVAL).awaitEvent("accepted 0").sigterm().assertExit(1).output())
				.containsPattern("Gave up on " + library.member() + " \\(workers\\)|Deadline.*" + library.member())
				.contains(switch (library) {
					// These hide their threads, so the report has no whole stack
					case CAMEL -> "on the routes [route1";
					case DB_SCHEDULER, TEMPORAL -> "Fixtures.work";
					default -> "Jobs.handle";
				});
		}
	}

	@Test
	void hungRedisStreamListenerIsNeverASuccess() throws Exception {
		try (ForkedApp app = Library.REDIS_SUBSCRIPTION.fork(servers)
			.properties("jobs=1", "millis=600000", "drain.timeout=3s")
			.start()) {
			assertThat(app.open(Ledger.ARRIVAL).awaitEvent("accepted 0").sigterm().awaitExit()).isIn(1, 143);
			assertThat(app.output()).contains("Fixtures.work");
		}
	}

	@ParameterizedTest
	@EnumSource(names = { "JOBRUNR", "DB_SCHEDULER", "QUARTZ", "TEMPORAL" })
	@Slow
	void jobThatFallsDueDuringTheDelayIsNotTaken(Library library) throws Exception {
		try (ForkedApp app = library.fork(servers)
			.on(Stack.TOMCAT)
			.sources(Witness.class)
			.properties("jobs=1", "drain.delay=7s")
			.start()) {
			app.open(Ledger.ARRIVAL).awaitEvent("finished 0").sigterm().awaitEvent("refusing traffic");
			Fixtures.work(500);
			app.open("late").awaitEvent("submitted late").assertExit(0);
			assertThat(app.events()).doesNotContain("accepted late");
		}
	}

	static Stream<Arguments> limits() {
		return Stream.of(Arguments.of(Library.SQS, SqsLimit.class, "", "listenerShutdownTimeout"),
				Arguments.of(Library.STREAM_RABBIT, RabbitLimit.class, "", "shutdownTimeout"),
				Arguments.of(Library.CAMEL, Witness.class, "camel.main.shutdown-timeout=2", "shutdown timeout"),
				Arguments.of(Library.JOBRUNR, Witness.class,
						"jobrunr.background-job-server.interrupt-jobs-await-duration-on-stop=2s", "interrupt-jobs"),
				Arguments.of(Library.DB_SCHEDULER, Witness.class, "max-wait-in-code=2",
						"db-scheduler.shutdown-max-wait"));
	}

	@ParameterizedTest
	@MethodSource("limits")
	@Slow
	void usersLimitStandsAndWhatItCutsIsAFailure(Library library, Class<?> source, String property, String setting)
			throws Exception {
		try (ForkedApp app = library.fork(servers)
			.sources(source)
			.properties("jobs=1", "into-the-stop=true", "millis=15000")
			.properties(StringUtils.commaDelimitedListToStringArray(property))
			.start()) {
			assertThat(app.open(Ledger.ARRIVAL).awaitEvent("accepted 0").sigterm().assertExit(1).output())
				.contains("Raise its " + setting);
		}
	}

	@Test
	@Slow
	void idleLongPollNeitherHoldsThePortNorFailsTheStop() throws Exception {
		try (ForkedApp app = Library.SQS.fork(servers)
			.on(Stack.TOMCAT)
			.properties("jobs=1", "poll=20", "drain.grace-period=15s")
			.start()) {
			app.open(Ledger.ARRIVAL).awaitEvent("finished 0").sigterm();
			Awaitility.await().atMost(Duration.ofSeconds(4)).until(() -> !Http.isOpen(app.port()));
			app.assertExit(0);
		}
	}

	@ParameterizedTest
	@MethodSource("users")
	void requestsAndTasksCanUseTheLibraryUntilTheyAreDone(Library library, Class<?> user) throws Exception {
		Trial trial = BesidePlainBoot.stop(library.fork(servers).on(Stack.TOMCAT).sources(user).properties("jobs=1"),
				(run) -> {
					run.app().awaitEvent("finished 0");
					run.request("/use").sigtermAt("using");
				});
		assertThat(trial.assertExit(0).finished()).contains("/use", "task");
	}

	static Stream<Arguments> users() {
		return Stream.of(Arguments.of(Library.STREAM_KAFKA, Users.OfStream.class),
				Arguments.of(Library.SQS, Users.OfSqs.class),
				Arguments.of(Library.KAFKA_STREAMS, Users.OfStateStore.class),
				Arguments.of(Library.CAMEL, Users.OfRoute.class),
				Arguments.of(Library.TEMPORAL, Users.OfWorkflow.class));
	}

	@Test
	@Slow
	void acknowledgementFromATaskGoesOut() throws Exception {
		ForkedApp.Builder builder = Library.SQS.fork(servers).properties("acknowledgement=MANUAL", "millis=4000");
		try (ForkedApp app = builder.properties("jobs=2").start()) {
			app.open(Ledger.ARRIVAL).awaitEvent("accepted 0").awaitEvent("accepted 1").sigterm().assertExit(0);
		}
		try (ForkedApp next = builder.properties("jobs=0").start()) {
			assertThat(next.events()).doesNotContain("stranded");
		}
	}

	@Test
	@Slow
	void temporalActivityOnAVirtualThreadHeartbeatsUntilItIsDone() throws Exception {
		try (ForkedApp app = Library.TEMPORAL.fork(servers)
			.onNewestJava()
			.properties("virtual-threads=true", "jobs=1", "into-the-stop=true", "millis=2000")
			.start()) {
			app.open(Ledger.ARRIVAL).awaitEvent("accepted 0").sigterm().assertExit(0);
			assertThat(app.events()).contains("heartbeat 0");
		}

	}

	@Test
	@Slow
	void temporalServerThatCompletesPollsOnShutdownDoesNotHoldUpTheStop() throws Exception {
		try (ForkedApp app = Library.TEMPORAL.fork(servers)
			.properties("spring.temporal.connection.target=127.0.0.1:" + servers.portOf("newer-temporal"), "jobs=1",
					"into-the-stop=true", "millis=1000")
			.start()) {
			app.open(Ledger.ARRIVAL).awaitEvent("accepted 0").sigterm().assertExit(0);
			assertThat(app.events()).contains("heartbeat 0");
			assertThat(app.signalToExit()).isLessThan(Duration.ofSeconds(12));
		}
	}

	@Test
	@Slow
	void temporalActivityThatCallsExitIsNotAwaited() throws Exception {
		try (ForkedApp app = Library.TEMPORAL.fork(servers).properties("jobs=1", "exit=true").start()) {
			app.open(Ledger.ARRIVAL).assertExit(0);
		}
	}

	@Test
	@Slow
	void executorThatDbSchedulerSharesStaysOpenForRequestsAndTasks() throws Exception {
		Trial trial = BesidePlainBoot.stop(
				Library.DB_SCHEDULER.fork(servers).on(Stack.TOMCAT).sources(Users.OfSharedExecutor.class),
				(run) -> run.request("/use").sigtermAt("using"));
		assertThat(trial.assertExit(0).finished()).contains("/use", "task");
	}

	@Test
	void idleRedisContainerLeavesTheListenerOfAnIgnoredOneAlone() throws Exception {
		try (ForkedApp app = Library.REDIS_TOPIC.fork(servers)
			.sources(IdleTopic.class)
			.properties("jobs=1", "millis=600000", "drain.ignore=jobTopic", "drain.timeout=8s")
			.start()) {
			app.open(Ledger.ARRIVAL).awaitEvent("accepted 0").sigterm().assertExit(0);
		}
	}

	@Test
	@Slow
	void bindingWhoseFunctionSeesTheConsumerWorksThroughItsPoll() throws Exception {
		try (ForkedApp app = Library.STREAM_KAFKA.fork(servers)
			.sources(Headers.class)
			.properties("spring.cloud.function.definition=committing",
					"spring.cloud.stream.function.bindings.committing-in-0=jobs-in-0", "jobs=5", "into-the-stop=true",
					"millis=200", "spring.cloud.stream.kafka.binder.consumer-properties.fetch.min.bytes=1000000",
					"spring.cloud.stream.kafka.binder.consumer-properties.fetch.max.wait.ms=4000")
			.start()) {
			app.open(Ledger.ARRIVAL).awaitEvent("accepted 0").sigterm().assertExit(0);
			assertThat(app.events()).contains("customized with its properties");
			assertThat(app.events()).contains("finished " + app.events()
				.stream()
				.filter((event) -> event.startsWith("committed "))
				.findFirst()
				.orElseThrow()
				.substring(10));
		}
	}

	static class Witness {

		@EventListener
		void on(AvailabilityChangeEvent<ReadinessState> event) {
			if (event.getState() == ReadinessState.REFUSING_TRAFFIC) {
				event("refusing traffic");
			}
		}

	}

	static class IdleTopic {

		@Bean
		RedisMessageListenerContainer idleTopic(RedisConnectionFactory connections) {
			RedisMessageListenerContainer container = new RedisMessageListenerContainer();
			container.setConnectionFactory(connections);
			container.addMessageListener((message, pattern) -> event("unexpected"), ChannelTopic.of("idle"));
			return container;
		}

	}

	static class Headers {

		@Bean
		Consumer<Message<String>> committing(Jobs jobs) {
			return (message) -> {
				jobs.handle(message.getPayload());
				var consumer = message.getHeaders()
					.get(KafkaHeaders.CONSUMER, org.apache.kafka.clients.consumer.Consumer.class);
				consumer.commitSync();
				event("committed " + (consumer.position(new TopicPartition(jobs.trial, 0)) - 1));
			};
		}

		@Bean
		KafkaListenerContainerCustomizer customizer() {
			return (container, destination, group, properties) -> event("customized with its properties");
		}

	}

	static class SqsLimit {

		@Bean
		SqsMessageListenerContainerFactory<Object> defaultSqsListenerContainerFactory(SqsAsyncClient sqs) {
			return SqsMessageListenerContainerFactory.builder()
				.sqsAsyncClient(sqs)
				.configure((options) -> options.listenerShutdownTimeout(Duration.ofSeconds(2)))
				.build();
		}

	}

	static class RabbitLimit {

		@Bean
		ListenerContainerCustomizer<MessageListenerContainer> limit() {
			return (container, destination, group) -> ((SimpleMessageListenerContainer) container)
				.setShutdownTimeout(2_000);
		}

	}

}
