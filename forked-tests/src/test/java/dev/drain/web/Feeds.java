package dev.drain.web;

import java.time.Duration;

import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.http.codec.ServerSentEvent;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

import dev.drain.testing.Fixtures;

/**
 * Event streams that no task of the application feeds, on Spring MVC or WebFlux.
 */
@RestController
class Feeds {

	private static final Duration GAP = Duration.ofMillis(100);

	private final Sinks.Empty<Void> closed = Sinks.empty();

	@EventListener(ContextClosedEvent.class)
	void onClosed() {
		this.closed.tryEmitEmpty();
	}

	@GetMapping("/comments")
	Flux<ServerSentEvent<Object>> comments() {
		Fixtures.event("subscribed");
		return ticks().map((tick) -> ServerSentEvent.builder().comment("ping").build());
	}

	/**
	 * An answer that ends so many seconds into the stop, or at once.
	 */
	@GetMapping(path = "/tokens", produces = "text/event-stream")
	Flux<String> tokens(@RequestParam(defaultValue = "0") int seconds) {
		Fixtures.event("subscribed");
		Mono<Long> end = this.closed.asMono().then(Mono.delay(Duration.ofSeconds(seconds)));
		Flux<String> tokens = (seconds > 0) ? ticks().map((tick) -> "token").takeUntilOther(end) : Flux.empty();
		return tokens.concatWithValues("last");
	}

	@GetMapping(path = "/thinking", produces = "text/event-stream")
	Flux<String> thinking() {
		Fixtures.event("subscribed");
		return Flux.just("first")
			.concatWith(this.closed.asMono().then(Mono.delay(Duration.ofSeconds(7))).thenReturn("last"));
	}

	private static Flux<Long> ticks() {
		return Flux.interval(GAP).onBackpressureDrop();
	}

}
