package dev.drain.internal.adapter;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import org.springframework.aop.support.AopUtils;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.util.ReflectionUtils;

import dev.drain.DrainAdapter;

/**
 * What the starter expects of one library. A subclass has a constant for each
 * {@link Declaration}, and names the library only in strings, so that it loads beside any
 * version.
 */
public abstract class Library implements RuntimeHintsRegistrar {

	private final String name;

	private final List<NamedClass> beanClasses;

	private final List<String> packages = new ArrayList<>();

	private List<TestedVersions> versions = List.of();

	/**
	 * Describe a library.
	 * @param name what its users call it
	 * @param beanClasses the classes of its beans that have work
	 */
	protected Library(String name, NamedClass... beanClasses) {
		this.name = name;
		this.beanClasses = List.of(beanClasses);
	}

	/**
	 * Set the packages whose beans show that the library is in use, should a class of its
	 * beans have moved.
	 * @param packages the packages, which include those below them
	 */
	protected final void isIn(String... packages) {
		Stream.of(packages).forEach((name) -> this.packages.add(name + "."));
	}

	/**
	 * Add the versions that the tests run on.
	 * @param artifact the name of the library's jar
	 * @param oldest the oldest minor version
	 * @param newest the newest minor version
	 */
	protected final void isTestedWith(String artifact, String oldest, String newest) {
		this.versions = Stream.concat(this.versions.stream(), Stream.of(new TestedVersions(artifact, oldest, newest)))
			.toList();
	}

	public final String name() {
		return this.name;
	}

	public final List<TestedVersions> testedVersions() {
		return this.versions;
	}

	public final List<Declaration<?>> declarations() {
		Set<Declaration<?>> declarations = new LinkedHashSet<>(this.beanClasses);
		for (Field field : getClass().getDeclaredFields()) {
			if (Modifier.isStatic(field.getModifiers()) && field.trySetAccessible()
					&& ReflectionUtils.getField(field, null) instanceof Declaration<?> declaration) {
				declarations.add(declaration);
			}
		}
		return List.copyOf(declarations);
	}

	/**
	 * Check the declarations against the version that is present.
	 * @return the first that is missing, as the error that a direct use would give
	 */
	public final Optional<LinkageError> findMismatch() {
		String tested = this.versions.stream().map(TestedVersions::toString).collect(Collectors.joining(" and "));
		return declarations().stream()
			.filter(Declaration::isMissing)
			.findFirst()
			.map((missing) -> new LinkageError(this.name + " has no " + missing
					+ (tested.isEmpty() ? "" : "; the starter is tested with " + tested)));
	}

	/**
	 * Return the library's adapter, which reports it if the version does not fit.
	 * @param adapter a lambda, since a constructor reference would link too early. It is
	 * called when a drain first needs the adapter, and never in a dry run
	 * @return the adapter
	 */
	public final DrainAdapter adapter(Supplier<DrainAdapter> adapter) {
		return new LibraryAdapter(this, adapter);
	}

	/**
	 * Return whether a bean shows that the library is in use.
	 * @param bean the bean
	 * @return whether it does
	 */
	public final boolean isUsedBy(Object bean) {
		return this.beanClasses.stream().anyMatch((type) -> type.isInstance(bean))
				|| (this.beanClasses.stream().anyMatch(Declaration::isMissing)
						&& this.packages.stream().anyMatch(AopUtils.getTargetClass(bean).getName()::startsWith));
	}

	@Override
	public void registerHints(RuntimeHints hints, @Nullable ClassLoader classLoader) {
		ReflectionUtils.doWithLocalFields(getClass(), hints.reflection()::registerField);
		declarations().forEach((declaration) -> declaration.registerHints(hints));
	}

	/**
	 * The range of versions that the tests run on.
	 *
	 * @param artifact the name of the library's jar
	 * @param oldest the oldest minor version
	 * @param newest the newest minor version
	 */
	public record TestedVersions(String artifact, String oldest, String newest) {

		@Override
		public String toString() {
			return this.artifact + " " + this.oldest + (this.oldest.equals(this.newest) ? "" : " to " + this.newest);
		}

	}

}
