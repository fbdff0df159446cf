package dev.drain.internal.rehearsal;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import dev.drain.ExitTracker;
import dev.drain.internal.process.NullProcess;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * A rehearsal ends the process, whatever the application does.
 */
class RehearsalTests {

	private final NullProcess process = new NullProcess();

	private final ExitTracker exits = this.process.trackExits();

	private final List<String> output = new CopyOnWriteArrayList<>();

	@ParameterizedTest
	@CsvSource({ "30, 120", "300, 300" })
	void applicationThatNeverGetsReadyFails(int seconds, int limit) {
		new Rehearsal(this.process, Duration.ofSeconds(seconds), this.output::add).onStarting();
		this.process.advanceTime(Duration.ofSeconds(limit - 1));
		assertThat(this.exits.codes()).isEmpty();
		this.process.advanceTime(Duration.ofSeconds(1));
		assertThat(this.exits.codes()).containsExactly(2);
		assertThat(this.output).singleElement().asString().contains("was not ready after " + limit + "s");
	}

}
