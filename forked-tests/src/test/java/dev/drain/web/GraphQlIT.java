package dev.drain.web;

import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.graphql.data.method.annotation.MutationMapping;
import org.springframework.stereotype.Controller;

import dev.drain.testing.BesidePlainBoot;
import dev.drain.testing.Fixtures;
import dev.drain.testing.Ledger;
import dev.drain.testing.Stack;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * GraphQL over WebSocket answers on other threads than the socket's.
 */
class GraphQlIT {

	/**
	 * The signal comes while the task runs, or before the handler has handed it over.
	 */
	@ParameterizedTest
	@ValueSource(strings = { "task", "handler" })
	void mutationThatReturnsACallableIsAnswered(String moment) throws Exception {
		BesidePlainBoot.stop(Server.TOMCAT.fork(Orders.class)
			.with(Stack.GRAPHQL)
			.properties("spring.graphql.websocket.path=/graphql",
					"spring.graphql.schema.locations=classpath:dev/drain/web/")
			.jvmOptions("-Dmoment=" + moment), (trial) -> {
				SocketClient client = new SocketClient(trial.app(), Transport.CLEAR, "/graphql")
					.send("{\"type\":\"connection_init\"}");
				assertThat(client.next()).contains("connection_ack");
				client.send("{\"id\":\"1\",\"type\":\"subscribe\",\"payload\":{\"query\":\"mutation { order }\"}}");
				trial.sigtermAt(moment);
				trial.expect("answer", CompletableFuture.completedFuture(client.next().contains("placed")));
			}).assertExit(0);
	}

	@Controller
	static class Orders {

		@MutationMapping
		Callable<String> order() {
			pauseAt("handler");
			return () -> {
				pauseAt("task");
				Fixtures.work(500);
				return "placed";
			};
		}

		private static void pauseAt(String moment) {
			if (moment.equals(System.getProperty("moment"))) {
				Fixtures.event(moment);
				Ledger.workIntoTheStop(500);
			}
		}

	}

}
