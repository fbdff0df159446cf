package dev.drain.autoconfigure;

import java.lang.reflect.RecordComponent;
import java.util.List;

import org.jspecify.annotations.Nullable;

import org.springframework.beans.PropertyMatches;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;

/**
 * Tells a slip in one of the starter's keys from a key of the application's own.
 */
final class NearMiss {

	private NearMiss() {
	}

	/**
	 * Return the property that a key is a letter or two away from, or one level. With
	 * another first letter it is another word, as {@code relay} is.
	 */
	static @Nullable String of(ConfigurationPropertyName key) {
		String path = match(DrainProperties.class, key.subName(1), true);
		return (path != null) ? "drain" + path : null;
	}

	private static @Nullable String match(Class<?> type, ConfigurationPropertyName rest, boolean mayLackALevel) {
		if (!type.isRecord() || rest.isEmpty()) {
			return (!type.isRecord() && rest.isEmpty()) ? "" : null;
		}
		String typed = rest.getElement(0, ConfigurationPropertyName.Form.UNIFORM);
		List<String> alike = List
			.of(PropertyMatches.forField(typed, type, (typed.length() > 4) ? 2 : 1).getPossibleMatches());
		for (RecordComponent component : type.getRecordComponents()) {
			String path = (alike.contains(component.getName()) && typed.regionMatches(0, component.getName(), 0, 1))
					? match(component.getType(), rest.subName(1), mayLackALevel) : null;
			if (path == null && mayLackALevel) {
				path = match(component.getType(), rest, false);
			}
			if (path != null) {
				return "." + DataObjectPropertyName.toDashedForm(component.getName()) + path;
			}
		}
		return null;
	}

}
