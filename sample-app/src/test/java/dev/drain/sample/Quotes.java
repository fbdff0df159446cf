package dev.drain.sample;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * The log messages that the troubleshooting page quotes in its {@code text} blocks. An
 * indented line continues a message, and "…" stands for stack frames that are left out.
 */
final class Quotes {

	private static final Pattern BLOCK = Pattern.compile("(?s)```text\n(.*?)```");

	private Quotes() {
	}

	static Map<String, List<String>> byHeading() throws IOException {
		Map<String, List<String>> quotes = new LinkedHashMap<>();
		for (String section : Files.readString(Path.of("../docs/troubleshooting.md")).split("(?m)^#+ ")) {
			BLOCK.matcher(section)
				.results()
				.forEach((block) -> quotes
					.computeIfAbsent(section.substring(0, section.indexOf('\n')), (heading) -> new ArrayList<>())
					.addAll(messagesIn(block.group(1))));
		}
		return quotes;
	}

	static List<String> messagesIn(String output) {
		return List.of(output.split("\n(?=\\S)"));
	}

	/**
	 * Check that each quote under a heading is a whole message of the log, apart from
	 * times, line numbers, thread numbers and the count of finished tasks.
	 */
	static void assertIn(List<String> log, String heading) throws IOException {
		List<String> messages = log.stream().map(Quotes::normalize).toList();
		assertThat(byHeading().get(heading)).as(heading)
			.isNotEmpty()
			.allSatisfy((quote) -> assertThat(messages.stream().anyMatch(patternOf(quote).asMatchPredicate()))
				.withFailMessage("'%s' quotes%n%s%nbut the log is%n%s", heading, quote, String.join("\n", log))
				.isTrue());
	}

	private static Pattern patternOf(String quote) {
		return Pattern.compile(Stream.of(normalize(quote).split(" …", -1))
			.map(Pattern::quote)
			.collect(Collectors.joining("( \\S+\\([^)]*\\))*")));
	}

	private static String normalize(String message) {
		return message.strip()
			.replaceAll("\\s+", " ")
			.replaceAll("\\(\\d+ tasks\\)", "(0 tasks)")
			.replaceAll("\\b\\d+(\\.\\d+)?m?s\\b", "0s")
			.replaceAll("(?<=\\.java:|\\w-)\\d+", "0");
	}

}
