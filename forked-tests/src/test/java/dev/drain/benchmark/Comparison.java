package dev.drain.benchmark;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

import dev.drain.testing.ForkedApp;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Measures the same thing with and without the starter, in turns, so that a noisy machine
 * is as noisy for both.
 */
public final class Comparison {

	private Comparison() {
	}

	public static void run(String what, String unit, int rounds, Measurement measurement) throws Exception {
		List<Double> plainBoot = new ArrayList<>();
		List<Double> starter = new ArrayList<>();
		for (int i = 0; i < 2 * rounds; i++) {
			// Each goes first equally often
			boolean enabled = ((i + 1) / 2) % 2 == 1;
			(enabled ? starter : plainBoot).add(measurement.take("drain.enabled=" + enabled));
		}
		System.out.printf(Locale.ROOT, "| %s | %s | %s | %.2f |%n", what, spread(plainBoot, unit),
				spread(starter, unit), median(starter) / median(plainBoot));
	}

	public static double signalToExit(ForkedApp app) throws InterruptedException {
		assertThat(app.sigterm().awaitExit()).isIn(0, 143);
		return app.signalToExit().toNanos() / 1e6;
	}

	public static String spread(List<Double> values, String unit) {
		return String.format(Locale.ROOT, "%,.0f %s (%,.0f–%,.0f)", median(values), unit, Collections.min(values),
				Collections.max(values));
	}

	static double median(List<Double> values) {
		List<Double> sorted = values.stream().sorted().toList();
		return (sorted.get(sorted.size() / 2) + sorted.get((sorted.size() - 1) / 2)) / 2;
	}

	public interface Measurement {

		double take(String enabledProperty) throws Exception;

	}

	static double liveHeapMegabytes(ForkedApp app) throws IOException {
		Process jcmd = new ProcessBuilder(Path.of(System.getProperty("java.home"), "bin", "jcmd").toString(),
				String.valueOf(app.pid()), "GC.class_histogram")
			.start();
		String histogram = new String(jcmd.getInputStream().readAllBytes());
		return Long.parseLong(histogram.replaceAll("(?s).*Total\\s+\\d+\\s+(\\d+).*", "$1")) / 1e6;
	}

}
