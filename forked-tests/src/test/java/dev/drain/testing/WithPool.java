package dev.drain.testing;

import org.springframework.context.annotation.Bean;

/**
 * Adds a store that records the event {@code pool closed}.
 */
public class WithPool {

	@Bean
	Pool pool() {
		return new Pool();
	}

}
