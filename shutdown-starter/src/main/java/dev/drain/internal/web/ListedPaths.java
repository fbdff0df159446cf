package dev.drain.internal.web;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;
import org.springframework.http.server.PathContainer;
import org.springframework.util.Assert;
import org.springframework.util.StringUtils;
import org.springframework.web.util.pattern.PathPattern;
import org.springframework.web.util.pattern.PathPatternParser;

/**
 * The patterns in {@code drain.web.subscriptions}. Each may be written as in a request
 * mapping, or with the context path in front.
 */
public final class ListedPaths {

	private final List<PathPattern> patterns = new ArrayList<>();

	private final Set<String> entries = new HashSet<>();

	private final List<String> prefixes;

	public ListedPaths(Environment environment) {
		Binder binder = Binder.get(environment);
		String contextPath = prefix(binder, "server.servlet.context-path");
		this.prefixes = List.of("", contextPath, contextPath + prefix(binder, "spring.mvc.servlet.path"),
				prefix(binder, "spring.webflux.base-path"));
	}

	private static String prefix(Binder binder, String property) {
		return StringUtils
			.trimTrailingCharacter(withSlash(binder.bind(property, String.class).orElseGet(() -> "").strip()), '/');
	}

	private static String withSlash(String path) {
		return path.startsWith("/") ? path : "/" + path;
	}

	/**
	 * Add a pattern.
	 * @param pattern the pattern
	 * @throws IllegalArgumentException if it is no path pattern
	 */
	public void add(String pattern) {
		Assert.isTrue(!StringUtils.containsWhitespace(pattern) && !pattern.contains("://") && !pattern.contains("="),
				"It has a method, a host or a query");
		this.entries.add(pattern);
		this.prefixes.stream()
			.distinct()
			.forEach((prefix) -> this.patterns
				.add(PathPatternParser.defaultInstance.parse(prefix + withSlash(pattern))));
	}

	boolean include(TrackedRequest request) {
		try {
			// After a forward, its mapping is not that of its path
			return this.patterns.stream()
				.anyMatch((pattern) -> pattern.matches(PathContainer.parsePath(request.path())))
					|| (!this.entries.isEmpty() && this.entries.contains(request.pathPattern()));
		}
		catch (IllegalArgumentException ex) {
			// The client has sent a path that cannot be decoded
			return false;
		}
	}

}
