package dev.drain.internal.context;

import org.jspecify.annotations.Nullable;

import dev.drain.DrainAdapter;
import dev.drain.Drainable;

/**
 * Takes the place of an adapter that could not be created. It does not throw, since other
 * adapters offer it the containers that they hold.
 *
 * @param error why it could not
 */
public record UnlinkedAdapter(LinkageError error) implements DrainAdapter {

	@Override
	public @Nullable Drainable adapt(String beanName, Object bean) {
		return null;
	}

}
