package dev.drain.testing;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The libraries of a forked application: the test class path, less the jars that it would
 * not have. The system property {@code forked.classpath} names a file with another class
 * path to choose from, such as an older Spring Boot's.
 */
public enum Stack {

	/**
	 * What the starter requires, and Spring Boot's usual logging.
	 */
	PLAIN(Jars.LOGBACK),

	LOG4J2("log4j-(api|core)"),

	JAVA_LOGGING(),

	TOMCAT(Jars.LOGBACK, Jars.MVC, "tomcat-embed-.*|spring-boot-tomcat"),

	JETTY(Jars.LOGBACK, Jars.MVC,
			"jetty-.*|jakarta.(servlet|websocket|enterprise|inject|interceptor|transaction).*"
					+ "|asm.*|spring-boot-jetty"),

	UNDERTOW(Jars.LOGBACK, Jars.MVC,
			"undertow-.*|xnio-.*|jboss-.*|wildfly-.*|smallrye-.*|jakarta.(servlet|websocket).*"),

	NETTY(Jars.LOGBACK,
			"spring-(web|webflux)|spring-boot-(web-server|webflux|http-codec|netty|reactor|reactor-netty)"
					+ "|reactor-.*|reactive-streams|netty-.*"),

	JSON(Jars.JSON),

	/**
	 * Actuator without Jackson.
	 */
	GSON("spring-boot-(actuator.*|health|micrometer-(metrics|observation)|gson)|gson"),

	ACTUATOR(Jars.JSON, "spring-boot-(actuator.*|health|micrometer-(metrics|observation))"),

	JDBC("spring-(jdbc|tx)|spring-boot-(jdbc|sql|transaction|persistence)|HikariCP|h2|postgresql"),

	REDIS("spring-(tx|oxm|data-.*)|spring-boot-(data-.*|persistence|netty)|lettuce-core|redis-.*|netty-.*|reactor-core|reactive-streams"),

	MONGO("spring-boot-mongodb|mongodb-driver-.*|bson.*"),

	KAFKA(Jars.MESSAGING, "spring-kafka|spring-boot-kafka|kafka-clients|lz4-java|snappy-java|zstd-jni"),

	RABBIT(Jars.MESSAGING, "spring-(amqp|rabbit)|spring-boot-(amqp|rabbitmq)|amqp-client|netty-.*"),

	JMS(Jars.MESSAGING,
			"spring-jms|spring-boot-(jms|artemis)|jakarta.jms-api|netty-.*|jgroups"
					+ "|artemis-(commons|core-client|jakarta-client|selector)|commons-(beanutils|collections)"),

	PROMETHEUS("micrometer-registry-prometheus|prometheus-(?!metrics-exporter).*"),

	PUSHGATEWAY("prometheus-metrics-exporter-.*"),

	OPEN_TELEMETRY(
			"spring-boot-(opentelemetry|micrometer-tracing.*)|micrometer-(registry-otlp|tracing.*)|opentelemetry-.*|protobuf-java|context-propagation"
					+ "|okhttp.*|okio.*|kotlin-stdlib|aopalliance"),

	SECURITY("spring-security-core"),

	DEV_TOOLS("spring-boot-devtools"),

	CLOUD("spring-cloud-(commons|context|openfeign-core)|feign-.*|spring-security-crypto|commons-(fileupload.*|io|text|lang3)|spring-boot-(restclient|http-client)"),

	FLYWAY(Jars.JSON, "spring-boot-flyway|flyway-core"),

	INTEGRATION(Jars.MESSAGING, "spring-(boot-integration|integration-core)|reactor-core|reactive-streams"),

	INTEGRATION_BROKERS("spring-integration-(jms|amqp|kafka)"),

	REACTOR("reactor-core|reactive-streams"),

	WEB_CLIENT("spring-webflux|reactor-.*|reactive-streams|netty-.*"),

	GRAPHQL("spring-(boot-)?graphql|graphql-java|java-dataloader|context-propagation|reactor-core|reactive-streams"),

	KOTLIN("kotlin-stdlib|kotlinx-coroutines-core-jvm"),

	JPA("spring-(orm|boot-(jpa|hibernate))|hibernate-(?!validator).*|jakarta.(persistence|transaction|inject|xml.bind|activation)-api|jboss-logging|byte-buddy|antlr4-runtime|jaxb-.*|txw2|istack-.*|classmate|jandex"),

	R2DBC("spring-(r2dbc|tx|boot-(r2dbc|sql|transaction|persistence))|r2dbc-.*|reactor-.*|reactive-streams|netty-.*|scram-.*|saslprep|stringprep"),

	QUARTZ("spring-context-support|spring-boot-quartz|quartz"),

	BATCH("spring-batch-.*|spring-boot-batch.*|spring-retry"),

	GRPC("spring-grpc-core|spring-boot-grpc-server|grpc-(?!inprocess|netty-shaded).*|proto.*|guava|failureaccess|perfmark-api|gson|netty-.*"),

	KAFKA_STREAMS("kafka-streams|rocksdbjni|jackson-(core|databind|annotations)"),

	STREAM_KAFKA(Jars.STREAM, Jars.MESSAGING, Jars.JSON, "spring-cloud-stream-binder-kafka.*|spring-integration-kafka"),

	STREAM_RABBIT(Jars.STREAM, Jars.MESSAGING, Jars.JSON,
			"spring-cloud-stream-binder-rabbit.*|spring-integration-amqp|spring-(web|webflux)"),

	SQS(Jars.MESSAGING, Jars.JSON,
			"spring-cloud-aws-.*|.*-2\\.47\\.\\d+|eventstream|context-propagation|netty-.*|reactive-streams"),

	CAMEL("camel-.*|spring-tx|jakarta.(xml.bind|activation)-api"),

	JOBRUNR(Jars.JSON, "jobrunr.*|asm"),

	DB_SCHEDULER("db-scheduler|cron-utils"),

	TEMPORAL(
			"temporal-(sdk|serviceclient|spring-boot-.*|opentracing)|nexus-sdk|tally-core|open(tracing|telemetry)-.*|grpc-(?!netty-\\d).*|proto.*"
					+ "|guava|failureaccess|perfmark-api|gson|jackson-.*-2\\..*"),

	EUREKA(Jars.JSON, "spring-cloud-(commons|context|loadbalancer|netflix-eureka-client)|spring-security-crypto"
			+ "|spring-boot-(restclient|http-client|health|cache)|eureka-(client|core)|netflix-.*|servo-core|spectator-api|xstream|mxparser|xmlpull"
			+ "|jettison|joda-time|http(client|core).*|commons-(codec|lang.*|math|jxpath|configuration.*)|guava|failureaccess|gson|evictor"
			+ "|jakarta.(ws.rs|inject)-api|reactor-(core|extra)|reactive-streams|woodstox-core|stax2-api"),

	EUREKA_SERVER(
			"spring-cloud-netflix-eureka-server|eureka-.*-jersey3|jersey-.*|hk2-.*|spring-bridge|osgi-resource-locator"
					+ "|aopalliance.*|javassist|aws-java-sdk-.*|jackson-.*|freemarker|spring-(context-support|boot-freemarker)"
					+ "|jakarta.(validation|xml.bind|activation)-api"),

	GATEWAY(Jars.JSON, "spring-cloud-(commons|context|gateway-server-webflux)|spring-security-crypto"
			+ "|spring-boot-(validation|http-client)|hibernate-validator|jakarta.validation-api|jboss-logging|classmate|tomcat-embed-el");

	private final Pattern jars;

	Stack(String... jars) {
		StringJoiner names = new StringJoiner("|", "(", ")(-\\d.*)?\\.jar").add(Jars.REQUIRED);
		Stream.of(jars).forEach(names::add);
		this.jars = Pattern.compile(names.toString());
	}

	// The jars come first, since a class archive must match the start of it
	static String classPath(Collection<Stack> stacks) throws IOException {
		return jars(stacks) + File.pathSeparator + ownClasses();
	}

	/**
	 * Return every library that forked applications can choose from.
	 * @return a class path
	 */
	public static String allJars() throws IOException {
		return jars(List.of(values()));
	}

	/**
	 * Return the class path of the starter and the tests, without any library.
	 */
	static String ownClasses() {
		return entries(System.getProperty("java.class.path"))
			.filter((entry) -> Files.isDirectory(Path.of(entry)) || new File(entry).getName().startsWith("shutdown-"))
			.collect(Collectors.joining(File.pathSeparator));
	}

	static String jars(Collection<Stack> stacks) throws IOException {
		String other = System.getProperty("forked.classpath");
		Stream<String> jars = entries(
				(other != null) ? Files.readString(Path.of(other)) : System.getProperty("java.class.path"))
			.filter((entry) -> stacks.stream()
				.anyMatch((stack) -> stack.jars.matcher(new File(entry).getName()).matches()));
		return jars.collect(Collectors.joining(File.pathSeparator));
	}

	private static Stream<String> entries(String classPath) {
		return Stream.of(classPath.strip().split(File.pathSeparator));
	}

	private static final class Jars {

		static final String REQUIRED = "spring-(boot|boot-autoconfigure|aop|beans|context|core|expression|jcl)"
				+ "|micrometer-(core|commons|observation)|commons-logging|jakarta.annotation-api|snakeyaml|HdrHistogram"
				+ "|LatencyUtils|jspecify";

		static final String LOGBACK = "logback-.*|slf4j-api|jul-to-slf4j";

		static final String MVC = "spring-(web|webmvc|websocket|messaging)"
				+ "|spring-boot-(web-server|servlet|webmvc|http-converter|websocket)";

		static final String MESSAGING = "spring-(messaging|tx|retry)|spring-boot-(transaction|persistence)";

		static final String STREAM = "spring-cloud-(stream|function-(context|core))|spring-(boot-integration|integration-(core|jmx))"
				+ "|reactor-core|reactive-streams|jackson-datatype-joda|joda-time|spring-boot-validation|hibernate-validator|jakarta.validation-api"
				+ "|jboss-logging|classmate|tomcat-embed-el";

		static final String JSON = "spring-boot-jackson|jackson-(?!dataformat-(xml|cbor)|datatype-joda).*";

	}

}
