package dev.drain.stores;

import java.net.InetSocketAddress;
import java.util.List;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import de.bwaldvogel.mongo.MongoServer;
import de.bwaldvogel.mongo.backend.memory.MemoryBackend;
import io.grpc.ServerInterceptor;
import io.grpc.netty.NettyServerBuilder;
import io.temporal.internal.testservice.GRPCServerHelper;
import io.temporal.internal.testservice.TestServicesStarter;
import org.apache.activemq.artemis.core.config.impl.ConfigurationImpl;
import org.apache.activemq.artemis.core.server.embedded.EmbeddedActiveMQ;
import org.elasticmq.NodeAddress;
import org.elasticmq.rest.sqs.SQSRestServerBuilder;
import org.slf4j.LoggerFactory;

import org.springframework.kafka.test.EmbeddedKafkaKraftBroker;

/**
 * The main class of the servers that are written in Java. Each gets a process of its own,
 * so that it can be frozen.
 */
public final class JavaServers {

	private JavaServers() {
	}

	public static void main(String[] args) throws Exception {
		((Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME)).setLevel(Level.WARN);
		System.out.println("READY ON " + switch (args[0]) {
			case "kafka" -> kafka();
			case "artemis" -> artemis();
			case "sqs" -> sqs();
			case "temporal" -> temporal(List.of());
			case "newer-temporal" -> temporal(List.of(new PollsCompleteOnShutdown()));
			default -> mongo();
		});
		// Until the test ends, however it does
		System.in.read();
		Runtime.getRuntime().halt(0);
	}

	private static int kafka() {
		EmbeddedKafkaKraftBroker broker = new EmbeddedKafkaKraftBroker(1, 1);
		broker.brokerProperty("group.initial.rebalance.delay.ms", "0");
		broker.afterPropertiesSet();
		return Integer.parseInt(broker.getBrokersAsString().replaceAll(".*:", ""));
	}

	private static int artemis() throws Exception {
		int port = ServerProcess.freePort();
		new EmbeddedActiveMQ()
			.setConfiguration(new ConfigurationImpl().setPersistenceEnabled(false)
				.setSecurityEnabled(false)
				.setMaxDiskUsage(-1)
				.addAcceptorConfiguration("tcp", "tcp://127.0.0.1:" + port))
			.start();
		return port;
	}

	private static int sqs() throws Exception {
		int port = ServerProcess.freePort();
		SQSRestServerBuilder.withInterface("127.0.0.1")
			.withPort(port)
			.withServerAddress(new NodeAddress("http", "127.0.0.1", port, ""))
			.start()
			.waitUntilStarted();
		return port;
	}

	// Its own launcher would listen on every interface
	private static int temporal(List<ServerInterceptor> interceptors) throws Exception {
		NettyServerBuilder server = NettyServerBuilder.forAddress(new InetSocketAddress("127.0.0.1", 0));
		GRPCServerHelper.registerServicesAndHealthChecks(new TestServicesStarter(true, 0).getServices(), server);
		interceptors.forEach(server::intercept);
		return server.build().start().getPort();
	}

	private static int mongo() {
		MongoServer server = new MongoServer(new MemoryBackend());
		server.bind("127.0.0.1", 0);
		return server.getLocalAddress().getPort();
	}

}
