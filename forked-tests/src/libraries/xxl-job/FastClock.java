package dev.drain.projects;

import java.time.Duration;

import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;

import dev.drain.ExitTracker;
import dev.drain.ProcessWrapper;
import dev.drain.testing.Fixtures;

/**
 * Lets some minutes pass on a nulled process, and then stops it.
 */
class FastClock {

	@Bean
	static ProcessWrapper process(@Value("${minutes}") int minutes) {
		ProcessWrapper process = ProcessWrapper.createNull();
		ExitTracker exits = process.trackExits();
		Fixtures.daemon("clock", () -> {
			Fixtures.passGate("clock");
			process.advanceTime(Duration.ofMinutes(minutes));
			process.simulateSignal(ProcessWrapper.Signal.SIGTERM);
			Fixtures.event("exit " + exits.awaitCode(Fixtures.TIMEOUT));
		});
		return process;
	}

}
