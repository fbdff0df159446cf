package dev.drain.internal.library.stream;

import org.jspecify.annotations.Nullable;

import org.springframework.beans.factory.ObjectProvider;
import org.springframework.cloud.stream.binding.InputBindingLifecycle;
import org.springframework.context.ApplicationContext;

import dev.drain.DrainAdapter;
import dev.drain.Drainable;
import dev.drain.internal.adapter.AdapterSupport;
import dev.drain.internal.adapter.ContainerOwner;
import dev.drain.internal.adapter.HeldContainers;

/**
 * Spring Cloud Stream's input bindings. Their listener containers are handed to the
 * adapters of their brokers. They stop in the bindings' phase, since until then they may
 * bring the replies that requests wait for.
 */
final class CloudStreamAdapter implements DrainAdapter {

	private static final String NAME = "streamBindings";

	private final BinderContainers containers;

	private final AdapterSupport support;

	private final ObjectProvider<DrainAdapter> adapters;

	CloudStreamAdapter(AdapterSupport support, ApplicationContext context) {
		this.containers = context.getBean(BinderContainers.class);
		this.adapters = context.getBeanProvider(DrainAdapter.class);
		this.support = support;
	}

	@Override
	public @Nullable Drainable adapt(String name, Object bean) {
		return (bean instanceof InputBindingLifecycle bindings)
				? new ContainerOwner(NAME, bindings,
						new HeldContainers(NAME, this.containers::list, this.adapters, this.support), this.support)
				: null;
	}

}
