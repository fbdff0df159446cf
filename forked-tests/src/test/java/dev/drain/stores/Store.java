package dev.drain.stores;

import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.ApplicationRunner;
import org.springframework.context.annotation.Bean;

import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Stack;

/**
 * A kind of store or broker: how to start one, and what an application needs to use it.
 */
public enum Store {

	POSTGRES(Stack.JDBC, Clients.Postgres.class) {
		@Override
		void start(ServerProcess server) throws Exception {
			Path bin;
			try (Stream<Path> versions = Files.list(Path.of("/usr/lib/postgresql"))) {
				bin = versions.max(Comparator.naturalOrder()).orElseThrow().resolve("bin");
			}
			List<Object> user = new ArrayList<>();
			if (System.getProperty("user.name").equals("root")) {
				// It refuses to run as root
				user.addAll(List.of("setpriv", "--reuid=postgres", "--regid=postgres", "--clear-groups"));
				Files.setOwner(server.folder(),
						FileSystems.getDefault().getUserPrincipalLookupService().lookupPrincipalByName("postgres"));
			}
			server.run(concat(user, bin.resolve("initdb"), "--no-sync", "--auth=trust", "--username=test", "data"))
				.waitFor();
			server.run(concat(user, bin.resolve("postgres"), "-D", "data", "-h", "127.0.0.1", "-p", server.port(), "-k",
					""));
			server.awaitLog("ready to accept connections");
		}

		@Override
		public List<String> properties(int port) {
			return List.of("spring.datasource.url=jdbc:postgresql://127.0.0.1:" + port + "/postgres",
					"spring.datasource.username=test");
		}
	},

	REDIS(Stack.REDIS, Clients.Redis.class) {
		@Override
		void start(ServerProcess server) throws Exception {
			server.run(List.of("redis-server", "--bind", "127.0.0.1", "--port", server.port(), "--save", ""));
			server.awaitLog("Ready to accept connections");
		}

		@Override
		public List<String> properties(int port) {
			return List.of("spring.data.redis.host=127.0.0.1", "spring.data.redis.port=" + port);
		}
	},

	RABBIT(Stack.RABBIT, Clients.Rabbit.class) {
		@Override
		void start(ServerProcess server) throws Exception {
			int epmd = ServerProcess.freePort();
			// Or the broker would start one that outlives it
			server.environment("ERL_EPMD_ADDRESS", "127.0.0.1").environment("ERL_EPMD_PORT", epmd).run(List.of("epmd"));
			server.environment("HOME", server.folder())
				.environment("RABBITMQ_NODENAME", "test@localhost")
				.environment("RABBITMQ_NODE_IP_ADDRESS", "127.0.0.1")
				.environment("RABBITMQ_NODE_PORT", server.port())
				.environment("RABBITMQ_DIST_PORT", ServerProcess.freePort())
				.environment("RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS",
						"-start_epmd false -kernel inet_dist_use_interface {127,0,0,1}")
				.environment("RABBITMQ_MNESIA_BASE", server.folder().resolve("data"))
				.environment("RABBITMQ_LOG_BASE", server.folder())
				.environment("RABBITMQ_LOGS", "-")
				.environment("RABBITMQ_ENABLED_PLUGINS_FILE", server.folder().resolve("plugins"))
				.run(List.of("/usr/lib/rabbitmq/bin/rabbitmq-server"));
			server.awaitLog("Server startup complete");
		}

		@Override
		public List<String> properties(int port) {
			return List.of("spring.rabbitmq.host=127.0.0.1", "spring.rabbitmq.port=" + port);
		}
	},

	/**
	 * The real driver, against a stand-in that speaks the wire protocol.
	 */
	MONGO(Stack.MONGO, Clients.Mongo.class) {
		@Override
		public List<String> properties(int port) {
			String uri = "mongodb.uri=mongodb://127.0.0.1:" + port + "/test";
			return List.of("spring." + uri, "spring.data." + uri);
		}
	},

	KAFKA(Stack.KAFKA, Clients.Kafka.class) {
		@Override
		public List<String> properties(int port) {
			return List.of("spring.kafka.bootstrap-servers=127.0.0.1:" + port,
					"spring.kafka.consumer.auto-offset-reset=earliest", "logging.level.org.apache.kafka=error");
		}
	},

	ARTEMIS(Stack.JMS, Clients.Jms.class) {
		@Override
		public List<String> properties(int port) {
			return List.of("spring.artemis.mode=native", "spring.artemis.broker-url=tcp://127.0.0.1:" + port);
		}
	};

	private final Stack stack;

	private final Class<?> client;

	Store(Stack stack, Class<?> client) {
		this.stack = stack;
		this.client = client;
	}

	void start(ServerProcess server) throws Exception {
		server.runJava(name().toLowerCase(Locale.ROOT));
	}

	public abstract List<String> properties(int port);

	public ServerProcess start() throws Exception {

		ServerProcess server = new ServerProcess();
		try {
			start(server);
			return server;
		}
		catch (Exception | AssertionError ex) {
			server.close();
			throw ex;
		}
	}

	/**
	 * Describe an application that has a {@link Client} on the server.
	 */
	public ForkedApp.Builder fork(ServerProcess server, Class<?>... sources) {
		return ForkedApp.of(Stream.concat(Stream.of(this.client), Stream.of(sources)).toArray(Class<?>[]::new))
			.with(this.stack)
			.properties(properties(server.port()).toArray(String[]::new));
	}

	/**
	 * Have a fresh application without the starter read what the server holds.
	 */
	public List<String> read(ServerProcess server, String... books) throws Exception {
		try (ForkedApp app = fork(server, Reader.class)
			.properties("drain.enabled=false", "books=" + String.join(",", books))
			.start()) {
			return app.events().stream().filter((event) -> !event.equals("ready")).toList();
		}
	}

	private static List<Object> concat(List<Object> first, Object... more) {
		return Stream.concat(first.stream(), Stream.of(more)).toList();
	}

	static class Reader {

		@Bean
		ApplicationRunner read(Client client, @Value("${books}") String[] books) {
			return (args) -> {
				for (String book : books) {
					client.read(book).forEach((entry) -> Fixtures.event(book + " " + entry));
				}
			};
		}

	}

}
