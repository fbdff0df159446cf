package dev.drain.testing;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The libraries of a forked application: the test class path, less the jars that it would
 * not have.
 */
public enum Stack {

	/**
	 * What the starter requires, and Spring Boot's usual logging.
	 */
	PLAIN(Jars.LOGBACK),

	LOG4J2("log4j-(api|core)"),

	JAVA_LOGGING(),

	TOMCAT(Jars.LOGBACK, Jars.MVC, Jars.TOMCAT),

	/**
	 * Tomcat, Actuator and a pool on H2.
	 */
	SERVICE(Jars.LOGBACK, Jars.MVC, Jars.TOMCAT, Jars.ACTUATOR, Jars.JDBC);

	private final Pattern jars;

	Stack(String... jars) {
		StringJoiner names = new StringJoiner("|", "(", ")(-\\d.*)?\\.jar").add(Jars.REQUIRED);
		Stream.of(jars).forEach(names::add);
		this.jars = Pattern.compile(names.toString());
	}

	List<String> classPath() {
		return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
			.filter((entry) -> Files.isDirectory(Path.of(entry))
					|| this.jars.matcher(Path.of(entry).getFileName().toString()).matches())
			.toList();
	}

	private static final class Jars {

		static final String REQUIRED = "spring-(boot|boot-autoconfigure|aop|beans|context|core|expression|jcl)"
				+ "|micrometer-(core|commons|observation)|commons-logging|jakarta.annotation-api|snakeyaml|HdrHistogram"
				+ "|LatencyUtils|jspecify";

		static final String LOGBACK = "logback-.*|slf4j-api|jul-to-slf4j";

		static final String MVC = "spring-(web|webmvc)|spring-boot-(web-server|servlet|webmvc|http-converter)";

		static final String TOMCAT = "tomcat-embed-(core|el)|spring-boot-tomcat";

		static final String ACTUATOR = "spring-boot-(actuator.*|health|micrometer-.*|jackson)|jackson-.*";

		static final String JDBC = "spring-(jdbc|tx)|spring-boot-(jdbc|sql|transaction|persistence)|HikariCP|h2";

	}

}
