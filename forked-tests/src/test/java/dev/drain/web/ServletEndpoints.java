package dev.drain.web;

import java.io.IOException;
import java.io.InputStream;

import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.http.HttpServletResponse;

import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.request.async.DeferredResult;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.servlet.mvc.method.annotation.SseEmitter;
import org.springframework.web.socket.CloseStatus;
import org.springframework.web.socket.TextMessage;
import org.springframework.web.socket.WebSocketSession;
import org.springframework.web.socket.config.annotation.EnableWebSocket;
import org.springframework.web.socket.config.annotation.WebSocketConfigurer;
import org.springframework.web.socket.config.annotation.WebSocketHandlerRegistry;
import org.springframework.web.socket.handler.TextWebSocketHandler;

import dev.drain.testing.Fixtures;

import static dev.drain.testing.Fixtures.event;
import static dev.drain.testing.Fixtures.passGate;

/**
 * The endpoints on Spring MVC. {@link ReactiveEndpoints} has the same.
 */
@RestController
@EnableWebSocket
class ServletEndpoints implements WebSocketConfigurer {

	@GetMapping("/gated")
	String gated() {
		passGate("request");
		return "done";
	}

	@GetMapping("/deferred")
	DeferredResult<String> deferred(@RequestParam(defaultValue = "-1") long timeout) {
		DeferredResult<String> result = new DeferredResult<>(timeout);
		Fixtures.daemon("deferred", () -> result.setResult(gated()));
		return result;
	}

	@GetMapping("/buffered")
	void buffered(HttpServletResponse response) throws IOException {
		ServletOutputStream body = response.getOutputStream();
		body.print("do");
		passGate("request");
		body.print("ne");
		body.flush();
	}

	@GetMapping("/failing")
	String failing() {
		passGate("request");
		throw new ResponseStatusException(HttpStatus.CONFLICT);
	}

	@PostMapping("/upload")
	String upload(InputStream body) throws IOException {
		event("uploading");
		return "got " + body.readAllBytes().length;
	}

	@GetMapping("/download")
	byte[] download(@RequestParam int size) {
		return new byte[size];
	}

	@GetMapping("/subscription")
	SseEmitter subscription(@RequestParam(defaultValue = "true") boolean greet) throws IOException {
		SseEmitter emitter = new SseEmitter();
		emitter.onCompletion(() -> event("stream completed"));
		if (greet) {
			emitter.send("hello");
		}
		event("subscribed");
		return emitter;
	}

	@GetMapping("/answer")
	SseEmitter answer(@RequestParam(defaultValue = "0") long pause) throws IOException {
		SseEmitter emitter = new SseEmitter();
		emitter.send("first");
		Fixtures.daemon("answer", () -> {
			passGate("stream");
			Fixtures.work(pause);
			try {
				emitter.send("last");
			}
			finally {
				emitter.complete();
			}
		});
		return emitter;
	}

	@GetMapping("/firehose")
	SseEmitter firehose() {
		SseEmitter emitter = new SseEmitter();
		Fixtures.daemon("firehose", () -> {
			event("flooding");
			while (true) {
				emitter.send("x".repeat(50_000));
			}
		});
		return emitter;
	}

	@Override
	public void registerWebSocketHandlers(WebSocketHandlerRegistry registry) {
		registry.addHandler(new Echo(), "/socket", "/ticker");
		registry.addHandler(new Echo(), "/sockjs").withSockJS();
	}

	static class Echo extends TextWebSocketHandler {

		@Override
		public void afterConnectionEstablished(WebSocketSession session) {
			event("socket opened");
		}

		@Override
		protected void handleTextMessage(WebSocketSession session, TextMessage message) throws IOException {
			if (message.getPayload().equals("flood")) {
				event("flooding");
				while (true) {
					session.sendMessage(new TextMessage("x".repeat(50_000)));
				}
			}
			passGate("message");
			session.sendMessage(new TextMessage("answer to " + message.getPayload()));
		}

		@Override
		public void afterConnectionClosed(WebSocketSession session, CloseStatus status) {
			event("socket closed");
		}

	}

}
