package dev.drain.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Class data archives for the stacks that most forked applications run on. One takes a
 * third off each start.
 */
final class ClassArchives {

	private static final Set<Stack> COMMON = Set.of(Stack.PLAIN, Stack.TOMCAT, Stack.JETTY, Stack.NETTY, Stack.JSON);

	private static final Map<List<Stack>, Path> archives = new HashMap<>();

	private ClassArchives() {
	}

	/**
	 * Return the JVM options that use the archive, which is made when it is first needed.
	 */
	static synchronized List<String> optionsFor(List<Stack> stacks) throws IOException, InterruptedException {
		if (!COMMON.containsAll(stacks)) {
			return List.of();
		}
		if (!archives.containsKey(stacks)) {
			archives.put(List.copyOf(stacks), dump(stacks));
		}
		return List.of("-XX:SharedArchiveFile=" + archives.get(stacks));
	}

	private static Path dump(List<Stack> stacks) throws IOException, InterruptedException {
		Path folder = Files
			.createDirectories(Path.of("target", "class-archives", String.valueOf(archives.size())).toAbsolutePath());
		Path classes = folder.resolve("classes");
		Path archive = folder.resolve("archive.jsa");
		try (ForkedApp app = ForkedApp.of()
			.on(stacks.get(0))
			.with(stacks.toArray(Stack[]::new))
			.jvmOptions("-XX:DumpLoadedClassList=" + classes)
			.start()) {
			app.sigterm().awaitExit();
		}
		Process dump = new ProcessBuilder(ForkedApp.java(), "-Xshare:dump", "-XX:SharedClassListFile=" + classes,
				"-XX:SharedArchiveFile=" + archive, "-cp", Stack.jars(stacks))
			.redirectErrorStream(true)
			.redirectOutput(folder.resolve("log").toFile())
			.start();
		assertThat(dump.waitFor()).as("the dump in %s", folder).isZero();
		return archive;
	}

}
