package dev.drain.internal.threads;

import java.io.BufferedReader;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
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
 * Finds the virtual threads. Only a thread dump lists them, and that goes to a file.
 */
final class VirtualThreads {

	/**
	 * From Java 21 on.
	 */
	private static final boolean EXIST = ClassUtils.hasMethod(Thread.class, "threadId");

	private static final String CARRIER = "jdk.internal.misc.CarrierThread";

	private static final Pattern FRAME = Pattern.compile("([^/\"]*)\\.([^.]*)\\(([^(:]*)(?::(\\d+))?\\)\",?$");

	private final ApplicationCode code;

	private Map<Long, Long> carriersAtLastDump = Map.of();

	private @Nullable List<Sighting> lastDump;

	private final Pace pace = new Pace();

	VirtualThreads(ApplicationCode code) {
		this.code = code;
	}

	/**
	 * List them.
	 * @param known the threads to leave out, the platform threads among them
	 * @param hurried whether a list that is out of date will not do
	 * @throws Exception if there is no dump to be had, or it cannot be understood
	 */
	List<Sighting> list(Set<Thread> known, boolean hurried) throws Exception {
		if (!EXIST) {
			return List.of();
		}
		Set<Long> ids = new HashSet<>();
		Map<Long, Long> carriers = new HashMap<>();
		for (Thread thread : known) {
			ids.add(thread.getId());
			if (thread.getClass().getName().equals(CARRIER)) {
				carriers.put(thread.getId(), ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId()));
			}
		}

		// None has moved unless a carrier has used the processor
		boolean moved = !carriers.equals(this.carriersAtLastDump) || carriers.containsValue(-1L);
		if (this.lastDump == null || (moved && (hurried || this.pace.untilNext().isZero()))) {
			long start = System.nanoTime();
			this.lastDump = dump(ids);
			this.pace.noteOneSince(start);
			this.carriersAtLastDump = carriers;
		}
		return this.lastDump;
	}

	/**
	 * Return whether a platform thread shows that virtual threads have been used.
	 */
	static boolean isSignOfUse(Thread thread) {
		return thread.getClass().getName().equals(CARRIER) || thread.getName().startsWith("VirtualThread-");
	}

	void forget() {
		this.lastDump = null;
	}

	private List<Sighting> dump(Set<Long> known) throws IOException, ReflectiveOperationException {
		// A folder, since the JVM will not write to a file that exists
		Path file = Files.createTempDirectory("drain").toAbsolutePath().resolve("threads.json");
		try {
			dumpTo(file);
			try (BufferedReader dump = Files.newBufferedReader(file)) {
				return read(dump, known);
			}
		}
		finally {
			FileSystemUtils.deleteRecursively(file.getParent());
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
	private List<Sighting> read(BufferedReader dump, Set<Long> known) throws IOException {
		List<Sighting> threads = new ArrayList<>();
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
					threads.add(new Sighting(id, name, true, null, container,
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
		return new Activity(stack.stream().map(VirtualThreads::frameOf).toArray(StackTraceElement[]::new), this.code);
	}

	private static StackTraceElement frameOf(String line) {
		Matcher frame = FRAME.matcher(line);
		Assert.state(frame.find(), "The thread dump has an unknown layout");
		int unknown = frame.group(3).equals("Native Method") ? -2 : -1;
		return new StackTraceElement(frame.group(1), frame.group(2), frame.group(3),
				(frame.group(4) != null) ? Integer.parseInt(frame.group(4)) : unknown);
	}

}
