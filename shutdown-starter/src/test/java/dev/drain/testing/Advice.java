package dev.drain.testing;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Copies a setting out of a message, as its reader would.
 */
public final class Advice {

	private Advice() {
	}

	/**
	 * Return the last text that gives a property a value.
	 * @param log the log
	 * @param property the property
	 * @return the property, an equals sign and the value
	 */
	public static String settingIn(String log, String property) {
		List<String> settings = Pattern.compile(Pattern.quote(property) + "=\\S*[^\\s.,]")
			.matcher(log)
			.results()
			.map(MatchResult::group)
			.toList();
		assertThat(settings).as("the advice on %s in:%n%s", property, log).isNotEmpty();
		return settings.get(settings.size() - 1);
	}

}
