package dev.drain.internal.adapter;

import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import org.springframework.beans.factory.ObjectProvider;

import dev.drain.DrainAdapter;
import dev.drain.Drainable;

/**
 * The bean that stands for a {@link Library}. If the version does not fit, it adapts
 * nothing, so the library stops as it does without the starter.
 */
public final class LibraryAdapter implements DrainAdapter {

	private final Library library;

	private final DrainAdapter delegate;

	private final @Nullable LinkageError mismatch;

	LibraryAdapter(Library library, DrainAdapter delegate) {
		this.library = library;
		this.delegate = delegate;
		this.mismatch = null;
	}

	LibraryAdapter(Library library, LinkageError mismatch) {
		this.library = library;
		this.delegate = (name, bean) -> null;
		this.mismatch = mismatch;
	}

	/**
	 * Return the adapters of the brokers whose versions fit.
	 * @param adapters all adapter beans
	 * @return the adapters
	 */
	public static Stream<ListenerAdapter> listenersAmong(ObjectProvider<DrainAdapter> adapters) {
		return adapters.stream()
			.map((adapter) -> (adapter instanceof LibraryAdapter own) ? own.delegate : adapter)
			.filter(ListenerAdapter.class::isInstance)
			.map(ListenerAdapter.class::cast);
	}

	public @Nullable LinkageError mismatch() {
		return this.mismatch;
	}

	/**
	 * Return whether a bean shows that the library is in use.
	 * @param bean the bean
	 * @return whether it does
	 */
	public boolean isUsedBy(Object bean) {
		return this.library.isUsedBy(bean);
	}

	@Override
	public @Nullable Drainable adapt(String beanName, Object bean) {
		return this.delegate.adapt(beanName, bean);
	}

	@Override
	public void beforeStart(Object bean) {
		this.delegate.beforeStart(bean);
	}

}
