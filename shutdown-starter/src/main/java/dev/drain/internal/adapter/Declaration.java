package dev.drain.internal.adapter;

import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import org.springframework.aot.hint.RuntimeHints;
import org.springframework.util.ClassUtils;
import org.springframework.util.function.SingletonSupplier;

/**
 * Something of a library that the starter knows only by its name, so that no compiler
 * checks it. Its {@link Library} does.
 *
 * @param <D> the type of declaration
 */
public abstract class Declaration<D extends Declaration<D>> {

	private final List<String> classNames;

	private final Supplier<Optional<Class<?>>> owner = SingletonSupplier.of(this::loadOwner);

	private BooleanSupplier expected = () -> true;

	Declaration(String... classNames) {
		this.classNames = List.of(classNames);
	}

	/**
	 * Expect it only where an optional module of the library is present.
	 * @param markers classes of that module, and of those it needs, which are unlikely
	 * ever to move
	 * @return this declaration
	 */
	public final D onlyWith(String... markers) {
		return expectedIf(() -> Stream.of(markers)
			.allMatch((marker) -> ClassUtils.isPresent(marker, Declaration.class.getClassLoader())));
	}

	/**
	 * Expect it only where its class is present, since some versions lack the class
	 * together with its feature.
	 * @return this declaration
	 */
	public final D onlyWithItsClass() {
		return expectedIf(() -> owner() != null);
	}

	/**
	 * Never expect it, since some versions lack it together with its feature.
	 * @return this declaration
	 */
	public final D optional() {
		return expectedIf(() -> false);
	}

	@SuppressWarnings("unchecked")
	private D expectedIf(BooleanSupplier condition) {
		this.expected = condition;
		return (D) this;
	}

	/**
	 * Return whether the library has it, as declared.
	 * @return whether it has
	 */
	public abstract boolean exists();

	final boolean isMissing() {
		return this.expected.getAsBoolean() && !exists();
	}

	void registerHints(RuntimeHints hints) {
		this.owner.get().ifPresent((type) -> hints.reflection().registerType(type));
	}

	final @Nullable Class<?> owner() {
		return this.owner.get().orElse(null);
	}

	final String className() {
		return this.owner.get().map(Class::getName).orElse(this.classNames.get(0));
	}

	private Optional<Class<?>> loadOwner() {
		for (String className : this.classNames) {
			try {
				return Optional.of(Class.forName(className, false, Declaration.class.getClassLoader()));
			}
			catch (ClassNotFoundException | LinkageError ex) {
				// It is absent, or supports a library that is
			}
		}
		return Optional.empty();
	}

}
