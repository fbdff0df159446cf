package dev.drain.libraries;

import java.time.Duration;
import java.util.function.Function;

import org.junit.jupiter.api.Assumptions;

import dev.drain.stores.Store;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Stack;
import dev.drain.testing.TestedVersions;
import dev.drain.testing.Trial;

/**
 * A library with a source of {@link Jobs}, and an application that has only its defaults.
 */
public enum Library {

	STREAM_KAFKA("streamBindings", 10,
			(servers) -> binding().with(Stack.KAFKA, Stack.STREAM_KAFKA).properties(servers.propertiesOf(Store.KAFKA))),

	STREAM_RABBIT("streamBindings", 5,
			(servers) -> binding().with(Stack.RABBIT, Stack.STREAM_RABBIT)
				.properties(servers.propertiesOf(Store.RABBIT))),

	SQS("sqsListeners", 20,
			(servers) -> ForkedApp.of(Listeners.Sqs.class)
				.with(Stack.SQS)
				.environment("AWS_EC2_METADATA_DISABLED", "true")
				.properties("spring.cloud.aws.endpoint=http://127.0.0.1:" + servers.portOf("sqs"),
						"spring.cloud.aws.region.static=us-east-1", "spring.cloud.aws.credentials.access-key=none",
						"spring.cloud.aws.credentials.secret-key=none")),

	REDIS_STREAM("jobStream", 10, (servers) -> redis(Listeners.RedisStreamContainer.class, servers)),

	REDIS_SUBSCRIPTION("jobStream", 0, (servers) -> redis(Listeners.RedisStreamSubscription.class, servers)),

	REDIS_TOPIC("jobTopic", 10, (servers) -> redis(Listeners.RedisTopic.class, servers)),

	KAFKA_STREAMS("kafkaStreams", 10,
			(servers) -> ForkedApp.of(Listeners.KafkaStreams.class)
				.with(Stack.KAFKA, Stack.KAFKA_STREAMS)
				.properties(servers.propertiesOf(Store.KAFKA))
				.properties("spring.kafka.streams.application-id=${trial}",
						"spring.kafka.streams.state-dir=" + servers.folder(),
						// It stays in its group as it closes, and the next instance waits
						// for that
						"spring.kafka.streams.properties.session.timeout.ms=6000",
						"spring.kafka.streams.properties.heartbeat.interval.ms=1000")),

	CAMEL("camelContext", 0, (servers) -> ForkedApp.of(Listeners.Camel.class)
		// The type converters of camel-jms need the JMS classes
		.with(Stack.CAMEL, Stack.JMS)
		.properties("folder=" + servers.folder(),
				"spring.autoconfigure.exclude="
						+ "org.springframework.boot.artemis.autoconfigure.ArtemisAutoConfiguration")),

	JOBRUNR("jobRunr", 10,
			(servers) -> postgres(Runners.JobRunr.class, servers).with(Stack.JOBRUNR)
				.properties("jobrunr.background-job-server.enabled=true", "jobrunr.database.table-prefix=${trial}.",
						"jobrunr.background-job-server.worker-count=3",
						"jobrunr.background-job-server.poll-interval-in-seconds=5",
						"jobrunr.miscellaneous.allow-anonymous-data-usage=false")),

	DB_SCHEDULER("dbScheduler", 0, (servers) -> postgres(Runners.DbScheduler.class, servers).with(Stack.DB_SCHEDULER)),

	QUARTZ("quartzScheduler", 0, (servers) -> postgres(Runners.Quartz.class, servers).with(Stack.QUARTZ)
		.properties("spring.quartz.job-store-type=jdbc", "spring.quartz.jdbc.initialize-schema=always",
				"spring.quartz.properties.org.quartz.jobStore.driverDelegateClass=org.quartz.impl.jdbcjobstore.PostgreSQLDelegate")),

	TEMPORAL("temporalWorkerFactory", 10,
			(servers) -> ForkedApp.of(Runners.Temporal.class)
				.with(Stack.TEMPORAL)
				.properties("spring.temporal.connection.target=127.0.0.1:" + servers.portOf("temporal"),
						"spring.temporal.start-workers=true", "spring.temporal.workers[0].task-queue=unused"));

	private final String member;

	private final int limit;

	private final Function<Servers, ForkedApp.Builder> application;

	Library(String member, int limit, Function<Servers, ForkedApp.Builder> application) {
		this.member = member;
		this.limit = limit;
		this.application = application;
	}

	/**
	 * Return its name in the plan.
	 */
	String member() {
		return this.member;
	}

	/**
	 * Return how long its work would be given without an adapter, by the library or by
	 * the thread scan. It is zero where that is as long as the drain takes.
	 */
	Duration limit() {
		return Duration.ofSeconds(this.limit);
	}

	public ForkedApp.Builder fork(Servers servers) {
		Assumptions.assumeTrue(
				System.getProperty("forked.classpath") == null
						|| (TestedVersions.OLDEST && (this == TEMPORAL || this == DB_SCHEDULER)),
				"That class path lacks the library");
		return this.application.apply(servers).properties("trial=" + Trial.uniqueName());
	}

	private static ForkedApp.Builder binding() {
		return ForkedApp.of(Listeners.CloudStream.class)
			.properties("spring.cloud.function.definition=jobs",
					"spring.cloud.stream.bindings.jobs-in-0.destination=${trial}",
					"spring.cloud.stream.bindings.jobs-in-0.group=${trial}");
	}

	private static ForkedApp.Builder redis(Class<?> source, Servers servers) {
		return ForkedApp.of(source).with(Stack.REDIS).properties(servers.propertiesOf(Store.REDIS));
	}

	private static ForkedApp.Builder postgres(Class<?> source, Servers servers) {
		return ForkedApp.of(source)
			.with(Stack.JDBC)
			.properties(servers.propertiesOf(Store.POSTGRES))
			.properties("spring.datasource.hikari.maximum-pool-size=5", "spring.datasource.hikari.connection-init-sql="
					+ "create schema if not exists ${trial}; set search_path to ${trial}");
	}

}
