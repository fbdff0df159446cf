package dev.drain.internal.rehearsal;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import dev.drain.internal.engine.Doubt;
import dev.drain.internal.engine.Failure;
import dev.drain.internal.engine.Limit;
import dev.drain.internal.engine.ListSetting;
import dev.drain.internal.engine.Observer;
import dev.drain.internal.engine.Outcome;
import dev.drain.internal.engine.Settings;
import dev.drain.internal.engine.Summary;
import dev.drain.internal.observe.Sentences;
import dev.drain.internal.support.Durations;
import dev.drain.internal.web.Requests;

/**
 * Ends the output of a rehearsal that did not exit 0 with the settings that would settle
 * what can be settled. Every line is YAML, and each key is written in full so that it can
 * be pasted into any {@code application.yml}. Work that is counted only ever gets more
 * time.
 */
public final class Verdict implements Observer {

	private final Supplier<Settings> settings;

	private final Supplier<List<String>> longPolls;

	private final Consumer<String> output;

	private final AtomicReference<@Nullable Summary> summary = new AtomicReference<>();

	private volatile List<String> cutLongPolls = List.of();

	/**
	 * Create an instance.
	 * @param settings the settings
	 * @param longPolls gives the path pattern of each request in flight that is likely to
	 * be a long poll
	 * @param output takes the text
	 */
	public Verdict(Supplier<Settings> settings, Supplier<List<String>> longPolls, Consumer<String> output) {
		this.settings = settings;
		this.longPolls = longPolls;
		this.output = output;
	}

	@Override
	public void failed(Failure failure) {
		if (failure.name().equals(Requests.NAME)) {
			this.cutLongPolls = this.longPolls.get();
		}
	}

	@Override
	public void ended(Summary summary) {
		this.summary.set(summary);
	}

	@Override
	public void processEnds() {
		Summary summary = this.summary.getAndSet(null);
		if (summary != null && summary.outcome() != Outcome.FINISHED) {
			this.output.accept(String.join(System.lineSeparator(), linesFor(summary)));
		}
	}

	private List<String> linesFor(Summary summary) {
		Map<String, Duration> times = timesFor(summary);
		List<ListSetting> lists = listsFor(summary);
		List<String> lines = new ArrayList<>();
		lines.add("# The rehearsal exits " + summary.exitCode() + ". "
				+ ((times.isEmpty() && lists.isEmpty())
						? "No setting settles that, so follow the advice in the summary."
						: "These settings would help. They replace any value that you have set."));
		times.forEach((property, time) -> {
			if (property.equals(Settings.GRACE_PERIOD)) {
				lines.add("# Allow as much on the platform. It does not help work that never ends.");
			}
			lines.add(property + ": " + Durations.print(time));
		});
		for (ListSetting list : lists) {
			lines.add("# Keep only the entries whose work may be cut.");
			lines.add(list.property() + ":");
			list.entries()
				.forEach((entry) -> lines
					.add("  - \"" + Sentences.escape(entry.replace("\\", "\\\\").replace("\"", "\\\"")) + "\""));
		}
		return lines;
	}

	private Map<String, Duration> timesFor(Summary summary) {
		Settings settings = this.settings.get();
		Map<String, Duration> times = new TreeMap<>();
		for (Failure failure : summary.failures()) {
			if (failure instanceof Failure.Abandoned abandoned && !isOnlyLongPolls(abandoned)) {
				times.putAll((abandoned.cause() == Limit.Cause.CONFIGURED)
						? settings.toRaiseSpringsWait(failure.group()) : settings.toWaitLonger(failure.group()));
			}
		}
		if (summary.doubts().stream().anyMatch((doubt) -> doubt.remedy() == Doubt.Remedy.MORE_TIME)) {
			times.putAll(settings.toWaitLonger(null));
		}
		return times;
	}

	private boolean isOnlyLongPolls(Failure.Abandoned failure) {
		return failure.name().equals(Requests.NAME) && failure.backlog().count() <= this.cutLongPolls.size();
	}

	private List<ListSetting> listsFor(Summary summary) {
		Stream<ListSetting> ofDoubts = summary.doubts()
			.stream()
			.filter((doubt) -> doubt.remedy() == Doubt.Remedy.SETTING)
			.map(Doubt::setting)
			.filter(Objects::nonNull);
		return ListSetting.merge(this.cutLongPolls.isEmpty() ? ofDoubts
				: Stream.concat(ofDoubts, Stream.of(this.settings.get().subscribing(this.cutLongPolls))));
	}

}
