package dev.drain.testing;

import org.springframework.context.annotation.Bean;

/**
 * Adds a store that waits at the gate {@code store} as it closes.
 */
public class GatedStore {

	@Bean
	Pool gatedPool() {
		return new Pool(() -> Fixtures.passGate("store"));
	}

}
