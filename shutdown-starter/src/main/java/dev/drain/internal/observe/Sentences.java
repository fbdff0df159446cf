package dev.drain.internal.observe;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import org.springframework.util.StringUtils;

import dev.drain.DrainGroup;
import dev.drain.DrainSnapshot;
import dev.drain.internal.engine.Awaited;
import dev.drain.internal.engine.Doubt;
import dev.drain.internal.engine.Failure;
import dev.drain.internal.engine.Findings;
import dev.drain.internal.engine.ListSetting;
import dev.drain.internal.engine.Summary;
import dev.drain.internal.support.Stacks;

/**
 * The words for a drain, written for someone who has been paged at night.
 */
public final class Sentences {

	private static final int FRAMES = 40;

	private static final int NAMES = 10;

	private Sentences() {
	}

	static String beginning(String cause, Duration untilDeadline) {
		return cause + ": draining, " + of(untilDeadline) + " left";
	}

	static String waiting(DrainSnapshot.Stage stage, Duration elapsed, List<Awaited> awaited) {
		String what = list(awaited, Sentences::of, "; ");
		if (awaited.isEmpty()) {
			return "Still in the " + of(stage) + " stage after " + of(elapsed);
		}
		boolean inGroup = awaited.get(0).group() != null;
		return (inGroup ? "Still draining " + of(stage) : "Still stopping") + " after " + of(elapsed) + ": " + what;
	}

	static String of(Awaited awaited) {
		return escape(awaited.name() + " " + awaited.backlog().text());
	}

	static String of(Failure.Abandoned failure) {
		StringBuilder text = new StringBuilder("Gave up on " + culprit(failure) + " after " + of(failure.after())
				+ ": it " + escape(failure.backlog().text()));
		if (!failure.backlog().advice().isEmpty()) {
			text.append(". ").append(escape(failure.backlog().advice()));
		}
		if (failure.group() != null && !failure.stacks().isEmpty()) {
			text.append(". If it was writing, the outcome is unknown: the write may yet arrive");
		}
		failure.stacks().forEach((thread, stack) -> {
			text.append(System.lineSeparator()).append("  Thread \"").append(escape(thread)).append("\" is stuck at:");
			stack.stream()
				.limit(FRAMES)
				.forEach((frame) -> text.append(System.lineSeparator()).append("    ").append(Stacks.describe(frame)));
		});
		return text.toString();
	}

	static String of(Failure.Threw failure) {
		return "Failed to stop " + culprit(failure) + ": " + escape(failure.message());
	}

	static String of(Summary summary) {
		StringBuilder text = new StringBuilder();
		if (summary.haltReason() != null) {
			text.append("Halting after ")
				.append(of(summary.elapsed()))
				.append(" because ")
				.append(summary.haltReason());
		}
		else if (summary.failures().isEmpty()) {
			text.append(summary.groups().isEmpty() ? "Stopped during start-up in " : "Drained in ");
			text.append(of(summary.elapsed()));
		}
		else {
			text.append("Drain failed in ").append(of(summary.elapsed()));
		}
		String separator = ": ";
		if (!summary.delay().isZero()) {
			text.append(": delay ").append(of(summary.delay()));
			separator = ", ";
		}
		for (Summary.Group group : summary.groups()) {
			text.append(separator).append(of(group.group())).append(' ').append(of(group.duration()));
			text.append(tally(group.tally()));
			separator = ", ";
		}
		if (!summary.failures().isEmpty()) {
			text.append(". ").append(failures(summary));
		}
		if (!summary.doubts().isEmpty()) {
			text.append(". Cannot vouch for ").append(doubts(summary.doubts()));
		}
		for (Map.Entry<Findings.Remark, List<String>> remark : summary.remarks().entrySet()) {
			text.append(". ").append(StringUtils.capitalize(of(remark.getKey()).replace('_', ' ')));
			text.append(": ").append(list(remark.getValue(), Function.identity(), ", "));
		}
		return text.append((summary.exitCode() != null) ? ". Exit " + summary.exitCode() : "").toString();
	}

	static String atFault(Summary summary) {
		List<String> names = new ArrayList<>();
		for (Failure failure : summary.failures()) {
			names.add(failure.name());
		}
		return names.isEmpty() ? list(summary.doubts(), Doubt::subject, ", ")
				: list(names.stream().distinct().toList(), Function.identity(), ", ");
	}

	/**
	 * Return short names for what spoiled a stop, with commas between them and none
	 * inside.
	 */
	public static String culprits(Stream<String> failed, List<Doubt> doubts) {
		return Stream.concat(failed, doubts.stream().map(Doubt::culprit))
			.distinct()
			.limit(NAMES)
			.map((name) -> escape(name).replace(",", ""))
			.collect(Collectors.joining(","));
	}

	public static String doubts(List<Doubt> doubts) {
		StringJoiner text = new StringJoiner(". ").add(list(doubts, Doubt::subject, "; "));
		doubts.stream()
			.map(Doubt::advice)
			.filter(StringUtils::hasText)
			.distinct()
			.map(Sentences::escape)
			.forEach(text::add);
		List<ListSetting> settings = ListSetting.merge(doubts.stream().map(Doubt::setting).filter(Objects::nonNull));
		if (!settings.isEmpty()) {
			text.add("Set " + list(settings, ListSetting::toString, " and ") + " if it may be cut");
		}
		return text.toString();
	}

	private static String failures(Summary summary) {
		return "At fault: " + list(summary.failures(),
				(failure) -> culprit(failure) + ((failure instanceof Failure.Threw) ? " threw" : " abandoned"), ", ");
	}

	private static String tally(Map<String, Long> tally) {
		StringJoiner counts = new StringJoiner(", ", " (", ")").setEmptyValue("");
		for (Map.Entry<String, Long> count : tally.entrySet()) {
			if (count.getValue() > 0) {
				counts.add(count.getValue() + " " + count.getKey() + ((count.getValue() == 1) ? "" : "s"));
			}
		}
		return counts.toString();
	}

	private static String culprit(Failure failure) {
		DrainGroup group = failure.group();
		return escape(failure.name()) + ((group != null) ? " (" + of(group) + ")" : "");
	}

	public static <T> String list(List<T> items, Function<T, String> words, String separator) {
		String shown = items.stream()
			.limit(NAMES)
			.map(words)
			.map(Sentences::escape)
			.collect(Collectors.joining(separator));
		return (items.size() > NAMES) ? shown + " and " + (items.size() - NAMES) + " more" : shown;
	}

	public static String of(Enum<?> value) {
		return value.name().toLowerCase(Locale.ROOT);
	}

	public static String of(Duration duration) {
		long tenths = (duration.toMillis() + 50) / 100;
		return (tenths / 10) + ((tenths % 10 != 0) ? "." + tenths % 10 : "") + "s";
	}

	/**
	 * Keep text from clients on one line, and from steering a terminal.
	 */
	public static String escape(String text) {
		StringBuilder escaped = new StringBuilder();
		for (int i = 0; i < text.length(); i++) {
			char c = text.charAt(i);
			int type = Character.getType(c);
			boolean unsafe = type == Character.CONTROL || type == Character.FORMAT || type == Character.LINE_SEPARATOR
					|| type == Character.PARAGRAPH_SEPARATOR;
			escaped.append(unsafe ? "\\u" + HexFormat.of().toHexDigits(c) : String.valueOf(c));
		}
		return escaped.toString();
	}

}
