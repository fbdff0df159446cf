package dev.drain.internal.integration;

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
import org.springframework.cloud.stream.binding.InputBindingLifecycle;
import org.springframework.cloud.stream.config.ListenerContainerCustomizer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.Lifecycle;

import dev.drain.DrainAdapter;
import dev.drain.Drainable;
import dev.drain.internal.integration.kafka.KafkaAdapter;
import dev.drain.internal.support.Internals;

/**
 * Spring Cloud Stream's input bindings. Their listener containers are no beans, so this
 * hands them to the adapters for Kafka and RabbitMQ. They stop in the bindings' phase,
 * since until then they may bring the replies that requests wait for.
 */
public final class CloudStreamAdapter implements DrainAdapter, DefaultBinderFactory.Listener {

	private static final String NAME = "streamBindings";

	private final Set<Lifecycle> containers = Collections
		.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

	private final AdapterSupport support;

	private final ObjectProvider<DrainAdapter> adapters;

	public CloudStreamAdapter(AdapterSupport support, ObjectProvider<DrainAdapter> adapters) {
		this.adapters = adapters;
		this.support = support;
	}

	// A customizer bean would clash with the application's, since Kafka's binder takes
	// only one
	@Override
	public void afterBinderContextInitialized(String name, ConfigurableApplicationContext binderContext) {
		this.support.linkageErrorGuard().runIfItLinks(() -> watchBinders(binderContext));
	}

	private void watchBinders(ConfigurableApplicationContext binderContext) {
		for (AbstractMessageChannelBinder<?, ?, ?> binder : binderContext
			.getBeansOfType(AbstractMessageChannelBinder.class)
			.values()) {
			Object customizer = Internals.STREAM_CUSTOMIZER.of(binder);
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
			this.adapters.forEach((adapter) -> {
				if (adapter instanceof KafkaAdapter kafka) {
					this.support.linkageErrorGuard().runIfItLinks(() -> kafka.beforeBinding(container));
				}
			});
		}
		return result;
	}

	@Override
	public @Nullable Drainable adapt(String name, Object bean) {
		if (!(bean instanceof InputBindingLifecycle bindings)) {
			return null;
		}
		HeldContainers containers = new HeldContainers(NAME, () -> List.copyOf(this.containers), this.adapters,
				this.support);
		return new ContainerOwner(NAME, bindings, containers, this.support);
	}

}
