package dev.drain.web;

import org.junit.jupiter.api.Test;

import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Http;

/**
 * Reactor throws a {@link LinkageError} past every operator, so no signal tells of it.
 */
class FatalErrorIT {

	@Test
	void requestWhoseHandlerThrowsAFatalErrorIsNotAwaited() throws Exception {
		try (ForkedApp app = Server.NETTY.fork(Broken.class).properties("drain.timeout=8s").start()) {
			Http.get(app.port(), "/broken").exceptionally((ex) -> null).join();
			app.awaitEvent("thrown").sigterm().assertExit(0);
		}
	}

	@RestController
	static class Broken {

		@GetMapping("/broken")
		String broken() {
			Fixtures.event("thrown");
			throw new NoClassDefFoundError("com/acme/Missing");
		}

	}

}
