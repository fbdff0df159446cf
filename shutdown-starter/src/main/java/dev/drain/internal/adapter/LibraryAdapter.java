package dev.drain.internal.adapter;

import java.util.function.Supplier;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import org.springframework.beans.factory.ObjectProvider;
import org.springframework.util.function.SingletonSupplier;

import dev.drain.DrainAdapter;
import dev.drain.Drainable;

/**
 * The bean that stands for a {@link Library}. If the version does not fit, it adapts
 * nothing, so the library stops as it does without the starter.
 */
public final class LibraryAdapter implements DrainAdapter {

	private static final DrainAdapter NONE = (name, bean) -> null;

	private final Library library;

	private final Supplier<DrainAdapter> delegate;

	private volatile @Nullable LinkageError mismatch;

	LibraryAdapter(Library library, Supplier<DrainAdapter> adapter) {
		this.library = library;
		this.delegate = SingletonSupplier.of(() -> create(adapter));
	}

	private DrainAdapter create(Supplier<DrainAdapter> adapter) {
		try {
			this.mismatch = this.library.findMismatch().orElse(null);
			return (this.mismatch == null) ? adapter.get() : NONE;
		}
		catch (LinkageError ex) {
			this.mismatch = ex;
			return NONE;
		}
	}

	/**
	 * Return the adapters of the brokers whose versions fit.
	 * @param adapters all adapter beans
	 * @return the adapters
	 */
	public static Stream<ListenerAdapter> listenersAmong(ObjectProvider<DrainAdapter> adapters) {
		return adapters.stream()
			.map((adapter) -> (adapter instanceof LibraryAdapter own) ? own.delegate.get() : adapter)
			.filter(ListenerAdapter.class::isInstance)
			.map(ListenerAdapter.class::cast);
	}

	public Library library() {
		return this.library;
	}

	public @Nullable LinkageError mismatch() {
		return (this.delegate.get() == NONE) ? this.mismatch : null;
	}

	@Override
	public @Nullable Drainable adapt(String beanName, Object bean) {
		return this.delegate.get().adapt(beanName, bean);
	}

	@Override
	public void beforeStart(Object bean) {
		this.delegate.get().beforeStart(bean);
	}

}
