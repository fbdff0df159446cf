package dev.drain.web;

import java.time.Duration;
import java.util.stream.Collectors;

import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

import dev.drain.Drain;
import dev.drain.DrainGroup;
import dev.drain.Drainable;
import dev.drain.testing.Fixtures;

/**
 * Tells when {@code web} begins, and what the meters say.
 */
@RestController
class Witness implements Drainable {

	private final Drain drain;

	Witness(Drain drain) {
		this.drain = drain;
	}

	@GetMapping("/hello")
	String hello() {
		return "hello";
	}

	@GetMapping("/remaining/{resource}")
	String remaining(@PathVariable String resource) {
		return this.drain.snapshot()
			.work()
			.stream()
			.filter((work) -> work.resource().equals(resource))
			.map((work) -> String.valueOf(work.remaining()))
			.collect(Collectors.joining());
	}

	@Override
	public void drain(Duration timeLeft) {
		Fixtures.event("web began");
	}

	@Override
	public DrainGroup group() {
		return DrainGroup.WEB;
	}

}
