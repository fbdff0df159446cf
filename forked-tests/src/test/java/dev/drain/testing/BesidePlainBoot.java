package dev.drain.testing;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Stops an application on plain Spring Boot and then with the starter, and holds the
 * starter to its two laws: it loses nothing that plain Spring Boot finished, and exit
 * code 0 means that the {@link Ledger} balances.
 */
public final class BesidePlainBoot {

	private BesidePlainBoot() {
	}

	/**
	 * Run both, and check them.
	 * @param application the application
	 * @param script what to do to it once it is ready, which must end it
	 * @return the run with the starter, for whatever else a test expects of it
	 */
	public static Trial stop(ForkedApp.Builder application, Script script) throws Exception {
		Trial plainBoot = run(application.copy().properties("drain.enabled=false"), script);
		Trial starter = run(application.copy(), script);
		String log = starter.app().output();
		assertThat(log).doesNotContain("that the starter does not support");
		assertThat(starter.lostOf(plainBoot.finished())).as("lost where plain Spring Boot finished it, in:%n%s%n", log)
			.isEmpty();
		if (starter.app().awaitExit() == 0) {
			assertThat(starter.lostOf(starter.accepted())).as("lost with exit code 0, in:%n%s%n", log).isEmpty();
		}
		return starter;
	}

	/**
	 * Do the same with a SIGTERM once the work has {@linkplain Ledger#onArrival arrived}.
	 * @param application the application
	 * @return the run with the starter
	 */
	public static Trial stop(ForkedApp.Builder application) throws Exception {
		return stop(application, (trial) -> trial.sigtermAt("arrived"));
	}

	private static Trial run(ForkedApp.Builder application, Script script) throws Exception {
		String name = Trial.uniqueName();
		try (ForkedApp app = application.properties("trial=" + name).start()) {
			Trial trial = new Trial(app.open(Ledger.ARRIVAL), name);
			script.play(trial);
			app.awaitExit();
			return trial;
		}
	}

	/**
	 * What a test does to the application.
	 */
	public interface Script {

		void play(Trial trial) throws Exception;

	}

}
