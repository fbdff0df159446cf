package dev.drain.testing;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;

import org.springframework.beans.BeanUtils;
import org.springframework.context.annotation.ClassPathScanningCandidateComponentProvider;
import org.springframework.core.type.filter.AssignableTypeFilter;
import org.springframework.util.ClassUtils;

import dev.drain.internal.adapter.Library;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Holds the versions that each {@link Library} claims to the jars that its tests run on.
 */
public final class TestedVersions {

	/**
	 * Whether this run is on the oldest versions.
	 */
	public static final boolean OLDEST = "oldest".equals(System.getProperty("versions"));

	private TestedVersions() {
	}

	/**
	 * Return every library that the starter describes, its core's among them.
	 * @return the libraries
	 */
	public static List<Library> libraries() {
		ClassPathScanningCandidateComponentProvider scanner = new ClassPathScanningCandidateComponentProvider(false);
		scanner.addIncludeFilter(new AssignableTypeFilter(Library.class));
		return scanner.findCandidateComponents("dev.drain.internal")
			.stream()
			.map((found) -> (Library) BeanUtils
				.instantiateClass(ClassUtils.resolveClassName(found.getBeanClassName(), null)))
			.toList();
	}

	/**
	 * Return the claims about the jars on a class path.
	 * @param classPath the class path
	 * @return each claim, with the minor version that is there
	 */
	private static Map<Library.TestedVersions, String> on(String classPath) {
		Map<Library.TestedVersions, String> found = new HashMap<>();
		libraries().stream()
			.flatMap((library) -> library.testedVersions().stream())
			.forEach((claim) -> Pattern
				.compile("[/\\\\]" + Pattern.quote(claim.artifact()) + "-(\\d+\\.\\d+)[^/\\\\]*\\.jar")
				.matcher(classPath)
				.results()
				.forEach((jar) -> found.put(claim, jar.group(1))));
		return found;
	}

	/**
	 * Check that a class path has the oldest or the newest version that is claimed, of
	 * each library that a test is about.
	 * @param classPath the class path
	 * @param oldest whether it should have the oldest
	 * @param tested tells by its name whether a jar is one of those
	 */
	public static void assertClaimed(String classPath, boolean oldest, Predicate<String> tested) {
		on(classPath).forEach((claim, version) -> {
			if (tested.test(claim.artifact())) {
				assertThat(version).as(claim.artifact()).isEqualTo(oldest ? claim.oldest() : claim.newest());
			}
		});
	}

}
