package dev.drain.internal.library.stream;

import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;

import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.cloud.stream.binder.AbstractMessageChannelBinder;
import org.springframework.cloud.stream.binder.DefaultBinderFactory;
import org.springframework.cloud.stream.config.ListenerContainerCustomizer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.Lifecycle;

import dev.drain.DrainAdapter;
import dev.drain.internal.adapter.AdapterSupport;
import dev.drain.internal.adapter.LibraryAdapter;

/**
 * Finds the listener containers that Spring Cloud Stream's binders create, which are no
 * beans.
 */
final class BinderContainers implements DefaultBinderFactory.Listener {

	private final Set<Lifecycle> containers = Collections
		.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

	private final AdapterSupport support;

	private final ObjectProvider<DrainAdapter> adapters;

	BinderContainers(AdapterSupport support, ObjectProvider<DrainAdapter> adapters) {
		this.adapters = adapters;
		this.support = support;
	}

	// A customizer bean would clash with the application's, since Kafka's binder takes
	// only one
	@Override
	public void afterBinderContextInitialized(String name, ConfigurableApplicationContext binderContext) {
		this.support.runIfItLinks(() -> watchBinders(binderContext));
	}

	private void watchBinders(ConfigurableApplicationContext binderContext) {
		for (AbstractMessageChannelBinder<?, ?, ?> binder : binderContext
			.getBeansOfType(AbstractMessageChannelBinder.class)
			.values()) {
			Object customizer = CloudStreamLibrary.CUSTOMIZER.of(binder);
			if (customizer != null) {
				// With all of its interfaces, which decide what the binder passes
				ProxyFactory proxy = new ProxyFactory(customizer);
				proxy.addAdvice((MethodInterceptor) this::afterCustomizing);
				binder.setContainerCustomizer(
						(ListenerContainerCustomizer<?>) proxy.getProxy(binderContext.getClassLoader()));
			}
		}
	}

	private @Nullable Object afterCustomizing(MethodInvocation call) throws Throwable {
		Object result = call.proceed();
		if (call.getMethod().getName().equals("configure") && call.getArguments()[0] instanceof Lifecycle container) {
			this.containers.add(container);
			LibraryAdapter.listenersAmong(this.adapters)
				.forEach((adapter) -> this.support.runIfItLinks(() -> adapter.beforeBinding(container)));
		}
		return result;
	}

	Collection<Lifecycle> list() {
		return List.copyOf(this.containers);
	}

}
