package dev.drain.internal.engine;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The value that a message advises for a list property. It includes the entries that the
 * user has set already, since a new value replaces the whole list.
 *
 * @param property the property's name
 * @param entries its entries
 */
public record ListSetting(String property, List<String> entries) {

	/**
	 * Combine several pieces of advice.
	 * @param settings the settings
	 * @return one setting for each property
	 */
	public static List<ListSetting> merge(Stream<ListSetting> settings) {
		Map<String, ListSetting> merged = new LinkedHashMap<>();
		settings
			.forEach((setting) -> merged.merge(setting.property, setting, (first, next) -> first.with(next.entries)));
		return List.copyOf(merged.values());
	}

	ListSetting with(List<String> more) {
		return new ListSetting(this.property, Stream.concat(this.entries.stream(), more.stream()).distinct().toList());
	}

	@Override
	public String toString() {
		return this.property + "=" + String.join(",", this.entries);
	}

}
