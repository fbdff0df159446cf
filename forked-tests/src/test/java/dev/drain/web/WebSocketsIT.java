package dev.drain.web;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;

import jakarta.websocket.OnMessage;
import jakarta.websocket.server.ServerEndpoint;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Import;
import org.springframework.messaging.Message;
import org.springframework.messaging.MessageChannel;
import org.springframework.messaging.MessageHandler;
import org.springframework.messaging.handler.annotation.MessageMapping;
import org.springframework.messaging.simp.SimpMessageHeaderAccessor;
import org.springframework.messaging.simp.SimpMessageType;
import org.springframework.messaging.simp.broker.SimpleBrokerMessageHandler;
import org.springframework.messaging.simp.config.ChannelRegistration;
import org.springframework.messaging.simp.config.MessageBrokerRegistry;
import org.springframework.messaging.support.ExecutorChannelInterceptor;
import org.springframework.stereotype.Component;
import org.springframework.stereotype.Controller;
import org.springframework.web.socket.TextMessage;
import org.springframework.web.socket.WebSocketSession;
import org.springframework.web.socket.config.annotation.EnableWebSocketMessageBroker;
import org.springframework.web.socket.config.annotation.StompEndpointRegistry;
import org.springframework.web.socket.config.annotation.WebSocketConfigurer;
import org.springframework.web.socket.config.annotation.WebSocketHandlerRegistry;
import org.springframework.web.socket.config.annotation.WebSocketMessageBrokerConfigurer;
import org.springframework.web.socket.handler.TextWebSocketHandler;
import org.springframework.web.socket.server.standard.ServerEndpointExporter;

import dev.drain.testing.Advice;
import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Quick;
import dev.drain.testing.Slow;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * A WebSocket gets the answer to the message being handled, and then close code 1001.
 */
class WebSocketsIT {

	@OnEveryServer
	@Quick
	void messageInProgressIsAnsweredAndThenTheSocketCloses(Server server, Transport transport) throws Exception {
		try (ForkedApp app = server.fork().properties(transport.properties()).properties("drain.timeout=5m").start()) {
			SocketClient idle = new SocketClient(app, transport, "/socket");
			SocketClient listening = new SocketClient(app, transport, "/ticker");
			SocketClient asking = new SocketClient(app, transport, "/socket").send("question");
			app.awaitEvents("socket opened", 3).awaitEvent("at message").sigterm();
			assertThat(idle.next()).isEqualTo("close 1001");
			assertThat(listening.next()).isEqualTo("close 1001");
			// Longer than a wedged client gets
			Fixtures.work(2_500);
			app.open("message");
			assertThat(asking.next()).isEqualTo("answer to question");
			assertThat(asking.next()).isEqualTo("close 1001");
			assertThat(app.assertExit(0).events()).endsWith("pool closed")
				.filteredOn("socket closed"::equals)
				.hasSize(3);
			assertThat(app.output()).contains("(3 closed WebSockets)");
		}
	}

	@OnEveryServer
	void wedgedClientsAreDroppedSideBySide(Server server, Transport transport) throws Exception {
		try (ForkedApp app = server.fork().properties(transport.properties()).properties("drain.timeout=5m").start()) {
			List<RawClient> clients = new ArrayList<>();
			for (int i = 0; i < 8; i++) {
				clients.add(new RawClient(app, transport).upgrade("/socket"));
				clients.add(new RawClient(app, transport).upgrade("/socket").sendFrame("flood"));
			}
			app.awaitEvents("socket opened", 16).awaitEvents("flooding", 8).sigterm().assertExit(0);
			// One after another, the eight that do not read would take 16 s
			assertThat(app.signalToExit()).as(app::output).isLessThan(Duration.ofSeconds(12));
			assertThat(app.events()).endsWith("pool closed").filteredOn("socket closed"::equals).hasSameSizeAs(clients);
			assertThat(app.output()).contains("dropped clients");
		}
	}

	@ParameterizedTest
	@CsvSource({ "TOMCAT, CLEAR, /thread", "TOMCAT, TLS, /task", "JETTY, CLEAR, /task" })
	void sendsToClientsThatNeverReadFail(Server server, Transport transport, String path) throws Exception {
		try (ForkedApp app = server.fork(Senders.class).properties(transport.properties()).start()) {
			List<RawClient> clients = new ArrayList<>();
			for (int i = 0; i < 5; i++) {
				clients.add(new RawClient(app, transport).upgrade(path));
			}
			app.awaitEvents("flooding", 5).sigterm().assertExit(0);
			assertThat(app.events()).endsWith("pool closed").filteredOn("send failed"::equals).hasSameSizeAs(clients);
			assertThat(app.signalToExit()).isLessThan(Duration.ofSeconds(10));
		}
	}

	@Test
	void socketThatIsPushingAnAnswerGetsTimeToFinishIt() throws Exception {
		try (ForkedApp app = Server.NETTY.fork().start()) {
			SocketClient client = new SocketClient(app, Transport.CLEAR, "/story");
			assertThat(client.next()).isEqualTo("token 0");
			app.sigterm();
			for (int token = 1; token < 10; token++) {
				assertThat(client.next()).isEqualTo("token " + token);
			}
			app.assertExit(0);
		}
	}

	@Test
	@Slow
	void socketThatIsClosedWithAMessageUnansweredIsUnconfirmedUntilTheAdviceIsApplied() throws Exception {
		ForkedApp.Builder service = Server.NETTY.fork().properties("drain.groups.web.timeout=3s");
		try (ForkedApp app = service.start()) {
			SocketClient client = new SocketClient(app, Transport.CLEAR, "/socket").send("question");
			app.awaitEvent("at message").sigterm();
			assertThat(client.next()).isEqualTo("close 1001");
			assertThat(app.open("message").assertExit(143).output()).contains("/socket");
			service.properties(Advice.settingIn(app.output(), "drain.ignore"));
		}
		try (ForkedApp app = service.start()) {
			SocketClient client = new SocketClient(app, Transport.CLEAR, "/socket").send("question");
			app.awaitEvent("at message").sigterm();
			assertThat(client.next()).isEqualTo("close 1001");
			app.open("message").assertExit(0);
		}
	}

	@ParameterizedTest
	@EnumSource
	void clientThatReadsSlowlyIsNotTakenForWedged(Server server) throws Exception {
		try (ForkedApp app = server.fork().properties("drain.timeout=5m").start();
				RawClient client = new RawClient(app, Transport.CLEAR).upgrade("/socket").sendFrame("flood")) {
			app.awaitEvent("flooding").sigterm().awaitEvent("web began");
			// For twice as long as a wedged client gets
			for (int i = 0; i < 80; i++) {
				client.read(500_000);
				Fixtures.work(50);
			}
			assertThat(app.events()).doesNotContain("socket closed");
		}
	}

	@ParameterizedTest
	@EnumSource(names = { "TOMCAT", "JETTY" })
	void stompMessageIsAnswered(Server server) throws Exception {
		try (ForkedApp app = server.fork(Stomp.class).start()) {
			SocketClient client = new SocketClient(app, Transport.CLEAR, "/stomp")
				.send("CONNECT\naccept-version:1.2\n\n\0");
			assertThat(client.next()).startsWith("CONNECTED");
			client.send("SUBSCRIBE\nid:1\ndestination:/topic/ask\n\n\0");
			app.awaitEvent("subscribed");
			client.send("SEND\ndestination:/app/ask\n\nquestion\0");
			app.awaitEvent("at message").sigterm().awaitEvent("web began").open("message");
			assertThat(client.next()).startsWith("MESSAGE").contains("answer to question");
			assertThat(client.next()).isEqualTo("close 1001");
			app.assertExit(0);
		}
	}

	@Test
	void messageThatComesTooLateIsCounted() throws Exception {
		try (ForkedApp app = Server.TOMCAT.fork(Senders.class).properties("drain.timeout=5m").start()) {
			SocketClient idle = new SocketClient(app, Transport.CLEAR, "/socket");
			SocketClient client = new SocketClient(app, Transport.CLEAR, "/handover").send("question");
			app.awaitEvent("socket opened").awaitEvent("at message").sigterm();
			assertThat(idle.next()).isEqualTo("close 1001");
			app.open("message").awaitEvent("at task");
			client.send("too late").flush();
			assertThat(app.open("task").assertExit(0).output()).contains("1 refused message");
		}
	}

	@ParameterizedTest
	@EnumSource(names = { "TOMCAT", "JETTY" })
	void sockJsSessionsGetTheirCloseFrame(Server server) throws Exception {
		try (ForkedApp app = server.fork().properties("drain.timeout=5m").start()) {
			SocketClient socket = new SocketClient(app, Transport.CLEAR, "/sockjs/1/a/websocket")
				.send("[\"question\"]");
			RawClient streaming = new RawClient(app, Transport.CLEAR)
				.send("POST /sockjs/1/b/xhr_streaming HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: 0\r\n\r\n");
			app.awaitEvents("socket opened", 2).awaitEvent("at message").sigterm();
			assertThat(streaming.read().body()).contains("c[1001,");
			app.open("message");
			assertThat(List.of(socket.next(), socket.next())).containsExactly("o", "a[\"answer to question\"]");
			assertThat(socket.next()).startsWith("c[1001,");
			app.assertExit(0);
		}
	}

	@ParameterizedTest
	@EnumSource(names = { "TOMCAT", "JETTY" })
	void serverEndpointIsLeftToTheContainerAndHoldsNothingUp(Server server) throws Exception {
		try (ForkedApp app = server.fork(JakartaEndpoint.class).properties("drain.timeout=5m").start()) {
			SocketClient client = new SocketClient(app, Transport.CLEAR, "/jakarta").send("question");
			assertThat(client.next()).isEqualTo("question");
			app.sigterm().assertExit(0);
			assertThat(client.next()).isEqualTo("close 1006");
		}
	}

	static class Senders implements WebSocketConfigurer {

		@Autowired
		@Qualifier("applicationTaskExecutor")
		private Executor executor;

		@Override
		public void registerWebSocketHandlers(WebSocketHandlerRegistry registry) {
			registry.addHandler(flooding((sender) -> new Thread(sender).start()), "/thread");
			registry.addHandler(flooding(this.executor), "/task");
			registry.addHandler(new TextWebSocketHandler() {

				@Override
				protected void handleTextMessage(WebSocketSession session, TextMessage message) {
					Fixtures.passGate("message");
					Senders.this.executor.execute(() -> Fixtures.passGate("task"));
				}

			}, "/handover");
		}

		private static TextWebSocketHandler flooding(Executor executor) {
			return new TextWebSocketHandler() {

				@Override
				public void afterConnectionEstablished(WebSocketSession session) {
					executor.execute(() -> flood(session));
				}

			};
		}

		private static void flood(WebSocketSession session) {
			Fixtures.event("flooding");
			try {
				while (true) {
					session.sendMessage(new TextMessage("x".repeat(1_000_000)));
				}
			}
			catch (IOException | IllegalStateException ex) {
				Fixtures.event("send failed");
			}
		}

	}

	@Controller
	@EnableWebSocketMessageBroker
	static class Stomp implements WebSocketMessageBrokerConfigurer {

		@Override
		public void registerStompEndpoints(StompEndpointRegistry registry) {
			registry.addEndpoint("/stomp");
		}

		@Override
		public void configureMessageBroker(MessageBrokerRegistry registry) {
			registry.setApplicationDestinationPrefixes("/app").enableSimpleBroker("/topic");
		}

		@Override
		public void configureClientInboundChannel(ChannelRegistration registration) {
			registration.interceptors(new ExecutorChannelInterceptor() {
				@Override
				public void afterMessageHandled(Message<?> message, MessageChannel channel, MessageHandler handler,
						Exception ex) {
					if (handler instanceof SimpleBrokerMessageHandler && SimpMessageHeaderAccessor
						.getMessageType(message.getHeaders()) == SimpMessageType.SUBSCRIBE) {
						Fixtures.event("subscribed");
					}
				}
			});
		}

		@MessageMapping("/ask")
		String ask(String question) {
			Fixtures.passGate("message");
			return "answer to " + question;
		}

	}

	@ServerEndpoint("/jakarta")
	@Import(ServerEndpointExporter.class)
	@Component
	public static class JakartaEndpoint {

		@OnMessage
		public String echo(String message) {
			return message;
		}

	}

}
