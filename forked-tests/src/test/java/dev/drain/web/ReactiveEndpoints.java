package dev.drain.web;

import java.time.Duration;
import java.util.Map;

import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

import org.springframework.context.annotation.Bean;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.handler.SimpleUrlHandlerMapping;
import org.springframework.web.reactive.socket.WebSocketHandler;
import org.springframework.web.reactive.socket.WebSocketSession;
import org.springframework.web.server.ResponseStatusException;

import dev.drain.testing.Fixtures;

import static dev.drain.testing.Fixtures.event;

/**
 * The endpoints on WebFlux. {@link ServletEndpoints} has the same.
 */
@RestController
class ReactiveEndpoints {

	@GetMapping({ "/gated", "/buffered" })
	Mono<String> gated() {
		return after("request", "done");
	}

	@GetMapping("/deferred")
	Mono<String> deferred(@RequestParam(defaultValue = "999999") long timeout) {
		return gated().timeout(Duration.ofMillis(timeout));
	}

	@GetMapping("/failing")
	Mono<String> failing() {
		return gated().then(Mono.error(new ResponseStatusException(HttpStatus.CONFLICT)));
	}

	@PostMapping("/upload")
	Mono<String> upload(@RequestBody Mono<byte[]> body) {
		event("uploading");
		return body.map((bytes) -> "got " + bytes.length);
	}

	@GetMapping("/download")
	byte[] download(@RequestParam int size) {
		return new byte[size];
	}

	@GetMapping(path = "/subscription", produces = MediaType.TEXT_EVENT_STREAM_VALUE)
	Flux<String> subscription(@RequestParam(defaultValue = "true") boolean greet) {
		event("subscribed");
		return Flux.just("hello")
			.filter((greeting) -> greet)
			.concatWith(Flux.never())
			.doFinally((signal) -> event("stream completed"));
	}

	@GetMapping(path = "/answer", produces = MediaType.TEXT_EVENT_STREAM_VALUE)
	Flux<String> answer() {
		return Flux.just("first").concatWith(after("stream", "last"));
	}

	@GetMapping(path = "/firehose", produces = MediaType.TEXT_EVENT_STREAM_VALUE)
	Flux<String> firehose() {
		return flood();
	}

	@Bean
	SimpleUrlHandlerMapping sockets() {
		WebSocketHandler echo = (session) -> serve(session,
				session.receive()
					.map((message) -> message.getPayloadAsText())
					.concatMap((text) -> text.equals("flood") ? flood() : after("message", "answer to " + text)));
		WebSocketHandler ticker = (session) -> serve(session, Flux.never());
		WebSocketHandler tokens = (session) -> serve(session,
				Flux.interval(Duration.ofMillis(200)).take(10).map((token) -> "token " + token).onBackpressureBuffer());
		return new SimpleUrlHandlerMapping(Map.of("/socket", echo, "/ticker", ticker, "/story", tokens), -1);
	}

	private static Mono<Void> serve(WebSocketSession session, Flux<String> answers) {
		event("socket opened");
		return session.send(answers.map(session::textMessage)).doFinally((signal) -> event("socket closed"));
	}

	private static Flux<String> flood() {
		event("flooding");
		return Flux.just("x".repeat(50_000)).repeat();
	}

	private static Mono<String> after(String gate, String value) {
		return Mono.create((sink) -> Fixtures.daemon(gate, () -> {
			Fixtures.passGate(gate);
			sink.success(value);
		}));
	}

}
