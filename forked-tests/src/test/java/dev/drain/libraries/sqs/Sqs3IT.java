package dev.drain.libraries.sqs;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;

import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

import dev.drain.stores.ServerProcess;
import dev.drain.testing.BesidePlainBoot;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Ledger;
import dev.drain.testing.LibraryProject;
import dev.drain.testing.OwnClassPath;
import dev.drain.testing.Slow;
import dev.drain.testing.Trial;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Spring Cloud AWS 3, on ElasticMQ.
 */
@Slow
@OwnClassPath
class Sqs3IT {

	private static ServerProcess server;

	@BeforeAll
	static void startServer() throws Exception {
		server = new ServerProcess();
		server.runJava("sqs");
	}

	@AfterAll
	static void stopServer() throws Exception {
		server.close();
	}

	@Test
	void messageThatOutlastsTheContainersLimitFinishesAndIsAcknowledged() throws Exception {
		ForkedApp.Builder application = listener().properties("millis=21000", "drain.grace-period=40s",
				"spring.cloud.aws.sqs.listener.poll-timeout=1s");
		Trial trial = BesidePlainBoot.stop(application, (run) -> run.sigtermAt("accepted message")).assertExit(0);
		assertThat(trial.app().output()).doesNotContain("Not watched");
		assertThat(isEmpty(trial.name())).as("acknowledged").isTrue();
	}

	@Test
	void idleLongPollDoesNotFailAShortStop() throws Exception {
		String queue = Trial.uniqueName();
		try (ForkedApp app = listener()
			.properties("trial=" + queue, "millis=0", "drain.grace-period=10s",
					"spring.cloud.aws.sqs.listener.poll-timeout=20s")
			.start()) {
			// By then the next poll is open
			app.open(Ledger.ARRIVAL).awaitEvent("finished message");
			Awaitility.await().until(() -> isEmpty(queue));
			app.sigterm().assertExit(0);
		}
	}

	private static ForkedApp.Builder listener() throws Exception {
		return LibraryProject.named("sqs")
			.fork("Listener")
			.environment("AWS_EC2_METADATA_DISABLED", "true")
			.properties("spring.cloud.aws.endpoint=" + endpoint(), "spring.cloud.aws.region.static=us-east-1",
					"spring.cloud.aws.credentials.access-key=none", "spring.cloud.aws.credentials.secret-key=none");
	}

	private static String endpoint() {
		return "http://127.0.0.1:" + server.port();
	}

	private static boolean isEmpty(String queue) throws Exception {
		URI uri = URI.create(endpoint() + "/000000000000/" + queue + "?Action=GetQueueAttributes&AttributeName.1=All");
		String attributes = HttpClient.newHttpClient()
			.send(HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.ofString())
			.body()
			.replaceAll("\\s", "");
		assertThat(attributes).contains("ApproximateNumberOfMessagesNotVisible");
		return attributes.contains("NumberOfMessages</Name><Value>0<")
				&& attributes.contains("NotVisible</Name><Value>0<");
	}

}
