package dev.drain.internal.dryrun;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Stream;

import org.springframework.util.StringUtils;

import dev.drain.DrainBacklog;
import dev.drain.internal.engine.Doubt;
import dev.drain.internal.engine.Outcome;
import dev.drain.internal.observe.Sentences;

/**
 * What a dry run has seen of a stop, and the words for it.
 */
final class DryRunReport {

	private final Map<Object, Sighting> unfinished = new LinkedHashMap<>();

	private final List<Sighting> cut = new ArrayList<>();

	private final Set<String> advice = new LinkedHashSet<>();

	private final Set<Sighting> failed = new LinkedHashSet<>();

	private final Map<Object, Doubt> doubts = new LinkedHashMap<>();

	private final List<String> subscriptions = new ArrayList<>();

	private final Set<String> notLookedAt = new LinkedHashSet<>();

	private Duration cutOff = Duration.ZERO;

	/**
	 * Note work that a drain would have waited for.
	 * @param key what it is about. A later sighting replaces an earlier one
	 */
	synchronized void unfinished(Object key, String name, String text) {
		this.unfinished.put(key, new Sighting(name, text));
	}

	synchronized void cut(String name, DrainBacklog backlog, Duration cutOff, String advice) {
		this.cut.add(new Sighting(name, name + " " + backlog.text()));
		this.cutOff = cutOff;
		// So that the general advice comes last, and once
		this.advice.remove(advice);
		Stream.of(backlog.advice(), advice).filter(StringUtils::hasText).forEach(this.advice::add);
	}

	synchronized void failed(String name, String reason) {
		this.failed.add(new Sighting(name, name + ", " + reason));
	}

	synchronized boolean doubt(Object key, Doubt doubt) {
		return this.doubts.putIfAbsent(key, doubt) == null;
	}

	synchronized void subscriptions(String text) {
		this.subscriptions.clear();
		this.subscriptions.add(text);
	}

	synchronized void notLookedAt(String what) {
		this.notLookedAt.add(what);
	}

	/**
	 * Return the worst that a drain might have made of what was seen.
	 */
	synchronized Outcome outcome() {
		if (!this.cut.isEmpty() || !this.failed.isEmpty()) {
			return Outcome.FAILED;
		}
		return this.doubts.isEmpty() ? Outcome.FINISHED : Outcome.UNSURE;
	}

	synchronized String summary(Duration elapsed, boolean stopped) {
		StringJoiner text = new StringJoiner(". ");
		text.add("Dry run: plain Spring Boot " + (stopped ? "stopped in " : "is still stopping after ")
				+ Sentences.of(elapsed));
		add(text, "A drain would have waited for ", this.unfinished.values(), Sighting::text);
		if (!this.cut.isEmpty()) {
			add(text, "A drain would have cut, after " + Sentences.of(this.cutOff) + ": ", this.cut, Sighting::text);
			this.advice.forEach((advice) -> text.add(Sentences.escape(advice)));
		}
		add(text, "A drain would have exited 1 for ", this.failed, Sighting::text);
		if (!this.doubts.isEmpty()) {
			text.add("A drain is slow and exits 143 if this goes on: "
					+ Sentences.doubts(List.copyOf(this.doubts.values())));
		}
		add(text, "A drain would have ended the subscriptions that held up the stop: ", this.subscriptions,
				Function.identity());
		if (stopped && this.unfinished.isEmpty() && this.subscriptions.isEmpty() && outcome() == Outcome.FINISHED) {
			text.add("It saw no unfinished work");
		}
		add(text, "Not looked at: ", this.notLookedAt, Function.identity());
		return text.toString();
	}

	private static <T> void add(StringJoiner text, String beginning, Collection<T> items, Function<T, String> words) {
		if (!items.isEmpty()) {
			text.add(beginning + Sentences.list(List.copyOf(items), words, "; "));
		}
	}

	// Without drain.outcome, so that an alert on that field stays silent
	synchronized Map<String, Object> fields(Duration elapsed) {
		Map<String, Object> fields = new LinkedHashMap<>();
		fields.put("drain.dry_run", true);
		fields.put("drain.forecast", Sentences.of(outcome()));
		fields.put("drain.duration_ms", elapsed.toMillis());
		fields.put("drain.unfinished",
				Sentences.culprits(this.unfinished.values().stream().map(Sighting::name), List.of()));
		fields.put("drain.culprits",
				Sentences.culprits(Stream.concat(this.cut.stream(), this.failed.stream()).map(Sighting::name),
						List.copyOf(this.doubts.values())));
		return fields;
	}

	/**
	 * Some work that was seen.
	 *
	 * @param name a short name for it
	 * @param text the words for it
	 */
	private record Sighting(String name, String text) {
	}

}
