package dev.drain.internal.context;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

import org.jspecify.annotations.Nullable;

import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.support.DefaultSingletonBeanRegistry;

import dev.drain.internal.engine.Internals;

/**
 * The destroy callbacks that Spring has registered, to be run one at a time.
 * <p>
 * They are read from a private field. The public {@code destroySingleton} also destroys
 * dependents, so that one hang hides the rest, and nothing public says which beans have
 * callbacks or in what order. It is the fallback, should the field move.
 */
final class Disposables {

	private final DefaultSingletonBeanRegistry registry;

	private final @Nullable Map<String, DisposableBean> registered;

	Disposables(DefaultSingletonBeanRegistry registry, @Nullable Map<String, DisposableBean> registered) {
		this.registry = registry;
		this.registered = registered;
	}

	@SuppressWarnings("unchecked")
	static Disposables of(DefaultSingletonBeanRegistry registry) {
		return new Disposables(registry, Internals.DISPOSABLE_BEANS.of(registry, Map.class));
	}

	/**
	 * Return the names in the order in which Spring would go through them.
	 */
	List<String> newestFirst() {
		List<String> names;
		if (this.registered == null) {
			names = new ArrayList<>(List.of(this.registry.getSingletonNames()));
		}
		else {
			synchronized (this.registered) {
				names = new ArrayList<>(this.registered.keySet());
			}
		}
		Collections.reverse(names);
		return names;
	}

	boolean contains(String name) {
		if (this.registered == null) {
			return this.registry.containsSingleton(name);
		}
		synchronized (this.registered) {
			return this.registered.containsKey(name);
		}
	}

	/**
	 * Run a bean's callbacks, and take them from Spring so that they run only once.
	 */
	void destroy(String name) throws Exception {
		if (this.registered == null) {
			this.registry.destroySingleton(name);
			return;
		}
		DisposableBean callbacks = remove(name);
		if (callbacks != null) {
			callbacks.destroy();
		}
	}

	/**
	 * Take a bean's callbacks from Spring.
	 */
	@Nullable DisposableBean remove(String name) {
		if (this.registered == null) {
			return null;
		}
		synchronized (this.registered) {
			return this.registered.remove(name);
		}
	}

	/**
	 * Have Spring run an action ahead of all destroy callbacks, at a point where it no
	 * longer creates beans.
	 */
	void runFirst(String name, DisposableBean action) {
		remove(name);
		this.registry.registerDisposableBean(name, action);
	}

}
