package dev.drain.internal.scan;

import java.io.BufferedReader;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import com.sun.management.HotSpotDiagnosticMXBean;
import org.jspecify.annotations.Nullable;

import org.springframework.util.Assert;
import org.springframework.util.ClassUtils;
import org.springframework.util.FileSystemUtils;
import org.springframework.util.StringUtils;

/**
 * Takes and reads a thread dump, which alone lists the virtual threads. The JVM writes it
 * to a file.
 */
final class VirtualThreadDump {

	/**
	 * From Java 21 on.
	 */
	static final boolean IS_SUPPORTED = ClassUtils.hasMethod(Thread.class, "threadId");

	private static final Pattern FRAME = Pattern.compile("([^/\"]*)\\.([^.]*)\\(([^(:]*)(?::(\\d+))?\\)\",?$");

	private final ApplicationCode code;

	private volatile @Nullable Path folder;

	VirtualThreadDump(ApplicationCode code) {
		this.code = code;
	}

	/**
	 * Take a dump.
	 * @param known the ids of the threads to leave out, the platform threads among them
	 * @throws Exception if there is no dump to be had, or it cannot be understood
	 */
	List<ThreadSample> take(Set<Long> known) throws Exception {
		// A folder, since the JVM will not write to a file that exists
		Path folder = Files.createTempDirectory("drain").toAbsolutePath();
		this.folder = folder;
		try {
			Path file = folder.resolve("threads.json");
			dumpTo(file);
			try (BufferedReader dump = Files.newBufferedReader(file)) {
				return read(dump, known);
			}
		}
		finally {
			deleteFile();
		}
	}

	/**
	 * Delete the dump's file, even while the JVM is writing it.
	 */
	void deleteFile() {
		Path folder = this.folder;
		if (folder != null) {
			FileSystemUtils.deleteRecursively(folder.toFile());
		}
	}

	@SuppressWarnings({ "unchecked", "rawtypes" })
	private static void dumpTo(Path file) throws ReflectiveOperationException {
		Class format = Class.forName(HotSpotDiagnosticMXBean.class.getName() + "$ThreadDumpFormat");
		HotSpotDiagnosticMXBean.class.getMethod("dumpThreads", String.class, format)
			.invoke(ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class), file.toString(),
					Enum.valueOf(format, "JSON"));
	}

	// By the line, as the JVM writes it: no JSON library need be present, and a dump can
	// run to tens of megabytes
	private List<ThreadSample> read(BufferedReader dump, Set<Long> known) throws IOException {
		List<ThreadSample> threads = new ArrayList<>();
		Map<List<String>, Activity> activities = new HashMap<>();
		String container = "";
		String name = "";
		long id = 0;
		for (String line = next(dump); line != null; line = next(dump)) {
			if (line.startsWith("\"container\":")) {
				container = valueOf(line);
			}
			else if (line.startsWith("\"tid\":")) {
				id = Long.parseLong(valueOf(line));
			}
			else if (line.startsWith("\"name\":")) {
				name = valueOf(line);
			}
			else if (line.startsWith("\"stack\":")) {
				List<String> stack = line.contains("]") ? List.of() : readStack(dump);
				if (!known.contains(id)) {
					threads.add(new ThreadSample(id, name, true, null, container,
							activities.computeIfAbsent(stack, this::activityOf)));
				}
			}
		}
		Assert.state(id != 0, "The thread dump has an unknown layout");
		return threads;
	}

	private static List<String> readStack(BufferedReader dump) throws IOException {
		List<String> stack = new ArrayList<>();
		for (String line = next(dump); line != null && line.startsWith("\""); line = next(dump)) {
			stack.add(line);
		}
		return stack;
	}

	private static @Nullable String next(BufferedReader dump) throws IOException {
		String line = dump.readLine();
		return (line != null) ? line.stripLeading() : null;
	}

	private static String valueOf(String line) {
		int start = line.indexOf(':') + 1;
		int end = line.endsWith(",") ? line.length() - 1 : line.length();
		return StringUtils.deleteAny(line.substring(start, end).strip(), "\"\\");
	}

	private Activity activityOf(List<String> stack) {
		return new Activity(stack.stream().map(VirtualThreadDump::frameOf).toArray(StackTraceElement[]::new),
				this.code::includes);
	}

	private static StackTraceElement frameOf(String line) {
		Matcher frame = FRAME.matcher(line);
		Assert.state(frame.find(), "The thread dump has an unknown layout");
		int unknown = frame.group(3).equals("Native Method") ? -2 : -1;
		return new StackTraceElement(frame.group(1), frame.group(2), frame.group(3),
				(frame.group(4) != null) ? Integer.parseInt(frame.group(4)) : unknown);
	}

}
