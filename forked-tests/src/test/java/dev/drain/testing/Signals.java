package dev.drain.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * What a forked JVM inherits of this one's signal handling.
 */
final class Signals {

	private Signals() {
	}

	// It is in a build that a script runs in the background, and so in its children
	static boolean isSigintIgnored() throws IOException {
		Path status = Path.of("/proc/self/status");
		return Files.exists(status) && Files.readAllLines(status)
			.stream()
			.anyMatch((line) -> line.startsWith("SigIgn:")
					&& (Character.digit(line.charAt(line.length() - 1), 16) & 2) != 0);
	}

}
