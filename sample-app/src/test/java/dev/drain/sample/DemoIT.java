package dev.drain.sample;

import java.nio.file.Path;

import org.junit.jupiter.api.Test;

import dev.drain.sample.demo.Demo;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * The demonstration, run from the executable jar as the {@code demo} script runs it.
 */
class DemoIT {

	@Test
	void cleanStopLosesNothing() throws Exception {
		assertThat(demo("clean")).containsSubsequence("Drain plan: ", "SIGTERM: draining", "meters | workers",
				"Drained in", "20 orders sent, 20 accepted",
				"20 shipped, 20 notices, 20 receipts, 20 labels, stock count saved", "Exit code 0");
	}

	@Test
	void stockLosesWorkUnderTheSameLoad() throws Exception {
		assertThat(demo("stock")).containsSubsequence("20 orders sent", "stock count not saved", "Exit code 143")
			.doesNotContain("20 receipts", "20 labels");
	}

	@Test
	void dryRunLosesWorkAndNamesIt() throws Exception {
		assertThat(demo("dry-run"))
			.containsSubsequence("Dry run: ", "A drain would have waited for", "Labels.order", "20 orders sent",
					"Exit code 143")
			.contains("thread \"receipt\"")
			.doesNotContain("20 receipts", "20 labels");
	}

	@Test
	void hangIsNamedAndTheOutboxIsStillFlushed() throws Exception {
		assertThat(demo("hang")).containsSubsequence("Gave up on applicationTaskExecutor", "Partners.ship",
				"19 shipped, 19 notices", "Exit code 1");
	}

	@Test
	void secondSignalHalts() throws Exception {
		assertThat(demo("second-signal")).containsSubsequence("a second signal", " 0 notices", "Exit code 1");
	}

	private static String demo(String scenario) throws Exception {
		String jar = "target/sample-app.jar";
		Process demo = new ProcessBuilder(Path.of(System.getProperty("java.home"), "bin", "java").toString(), "-cp",
				jar, "-Dloader.main=" + Demo.class.getName(),
				"org.springframework.boot.loader.launch.PropertiesLauncher", jar, scenario)
			.redirectErrorStream(true)
			.start();
		String output = new String(demo.getInputStream().readAllBytes());
		assertThat(demo.waitFor()).as(output).isZero();
		return output;
	}

}
