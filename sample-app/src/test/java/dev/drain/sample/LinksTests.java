package dev.drain.sample;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Every link in the manual leads to a file, and to a heading in it.
 */
class LinksTests {

	private static final Pattern LINK = Pattern.compile("\\]\\((?!https?:)([^)#]*)(?:#([^)]+))?\\)");

	static Stream<Path> pages() throws IOException {
		try (Stream<Path> files = Files.walk(Path.of("../docs"))) {
			return Stream
				.concat(Stream.of(Path.of("../README.md"), Path.of("../CHANGELOG.md")),
						files.filter((file) -> file.toString().endsWith(".md")))
				.toList()
				.stream();
		}
	}

	@ParameterizedTest
	@MethodSource("pages")
	void everyLinkLeadsSomewhere(Path page) throws IOException {
		for (MatchResult link : LINK.matcher(Files.readString(page)).results().toList()) {
			Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
			assertThat(target).as("a link in %s", page).exists();
			if (link.group(2) != null) {
				assertThat(anchorsIn(target)).as("%s in %s", link.group(), page).contains(link.group(2));
			}
		}
	}

	private static List<String> anchorsIn(Path page) throws IOException {
		return Files.readAllLines(page)
			.stream()
			.filter((line) -> line.matches("#+ .*"))
			.map((heading) -> heading.replaceAll("^#+ |[^\\w -]", "").replace(' ', '-').toLowerCase(Locale.ROOT))
			.toList();
	}

}
