package dev.drain.testing;

import org.springframework.boot.CommandLineRunner;
import org.springframework.context.annotation.Bean;

/**
 * Adds a runner that never returns, so that the application is never ready.
 */
public class NeverReady {

	@Bean
	CommandLineRunner runner() {
		return (args) -> Fixtures.hang();
	}

}
