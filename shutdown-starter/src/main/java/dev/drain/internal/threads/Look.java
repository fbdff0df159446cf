package dev.drain.internal.threads;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

import org.jspecify.annotations.Nullable;

import dev.drain.internal.engine.Failure;

/**
 * The threads at one moment, sorted by the {@link Rule}.
 */
final class Look {

	private final Map<Kind, List<Entry>> byKind = new EnumMap<>(Kind.class);

	private final Map<ExecutorBean, List<Entry>> byExecutor = new HashMap<>();

	private final Set<Long> stirring = new HashSet<>();

	void add(Sighting thread, Kind kind, @Nullable ExecutorBean executor, @Nullable Pool pool) {
		Entry entry = new Entry(thread, kind, executor, pool);
		this.byKind.computeIfAbsent(kind, (key) -> new ArrayList<>()).add(entry);
		if (executor != null && thread.activity().isInTask()) {
			this.byExecutor.computeIfAbsent(executor, (key) -> new ArrayList<>()).add(entry);
		}
		if (thread.isStirring()) {
			this.stirring.add(thread.id());
		}
	}

	List<Entry> of(Kind... kinds) {
		List<Entry> entries = new ArrayList<>();
		for (Kind kind : kinds) {
			entries.addAll(this.byKind.getOrDefault(kind, List.of()));
		}
		return entries;
	}

	/**
	 * Return the threads of an executor that have a task.
	 */
	List<Entry> of(ExecutorBean executor) {
		return this.byExecutor.getOrDefault(executor, List.of());
	}

	Set<Long> stirring() {
		return this.stirring;
	}

	static List<Thread> threadsOf(List<Entry> entries) {
		return entries.stream().map((entry) -> entry.thread().thread()).filter(Objects::nonNull).toList();
	}

	static String describe(List<Entry> entries) {
		return entries.stream()
			.limit(Failure.SHOWN)
			.map((entry) -> entry.thread().describe())
			.collect(Collectors.joining(", "));
	}

	record Entry(Sighting thread, Kind kind, @Nullable ExecutorBean executor, @Nullable Pool pool) {
	}

}
