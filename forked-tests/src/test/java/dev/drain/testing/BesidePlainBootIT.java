package dev.drain.testing;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import org.springframework.beans.factory.annotation.Value;

import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

/**
 * The harness notices what it is there to notice.
 */
class BesidePlainBootIT {

	@ParameterizedTest
	@CsvSource({ "false, lost where plain Spring Boot finished it", "never, lost with exit code 0" })
	void lostWorkFailsTheCase(String finishedWhenEnabledIs, String complaint) {
		assertThatExceptionOfType(AssertionError.class)
			.isThrownBy(
					() -> BesidePlainBoot.stop(ForkedApp.of(Lossy.class).properties("when=" + finishedWhenEnabledIs)))
			.withMessageContaining(complaint);
	}

	static class Lossy {

		Lossy(@Value("${when}") String when, @Value("${drain.enabled:true}") String enabled) {
			Ledger.onArrival(() -> {
				Ledger.accept("order");
				if (when.equals(enabled)) {
					Ledger.finish("order");
				}
			});
		}

	}

}
