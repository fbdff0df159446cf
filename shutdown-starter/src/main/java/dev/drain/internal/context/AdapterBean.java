package dev.drain.internal.context;

import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.util.ClassUtils;

import dev.drain.DrainAdapter;
import dev.drain.Drainable;
import dev.drain.internal.adapter.LibraryAdapter;
import dev.drain.internal.engine.Findings;
import dev.drain.internal.engine.LinkageErrorGuard;
import dev.drain.internal.engine.Members;
import dev.drain.internal.executors.ExecutorAdapter;

/**
 * A {@link DrainAdapter} bean, which may not link with its library's version. If it fails
 * on a bean of that library, the bean is left to Spring and a drain exits 143.
 */
final class AdapterBean {

	private final String name;

	private final DrainAdapter adapter;

	private final ConfigurableListableBeanFactory beanFactory;

	private final Members members;

	private final Findings findings;

	private final AtomicBoolean unconfirmed = new AtomicBoolean();

	AdapterBean(String name, ConfigurableListableBeanFactory beanFactory, Members members, Findings findings) {
		this.name = name;
		this.adapter = beanFactory.getBean(name, DrainAdapter.class);
		this.beanFactory = beanFactory;
		this.members = members;
		this.findings = findings;
	}

	@Nullable Drainable adapt(String beanName, Object bean, LinkageErrorGuard guard) {
		try {
			Drainable adapted = offer(beanName, bean);
			// Executors need no optional library, and are asked after every bean
			return (adapted == null || this.adapter instanceof ExecutorAdapter) ? adapted
					: guard.guard(adapted, beanName, bean);
		}
		catch (LinkageError ex) {
			guard.report(ex);
			if (!this.members.isIgnored(beanName) && belongsToLibrary(bean) && !this.unconfirmed.getAndSet(true)) {
				this.members.add(this.name, (timeLeft) -> this.members.couldNotCount(this.name, ex));
			}
			return null;
		}
	}

	private @Nullable Drainable offer(String beanName, Object bean) {
		LinkageError mismatch = (this.adapter instanceof LibraryAdapter library) ? library.mismatch() : null;
		if (mismatch != null) {
			throw mismatch;
		}
		return this.adapter.adapt(beanName, bean);
	}

	LinkageErrorGuard newGuard() {
		return new LinkageErrorGuard(this.members, this.findings);
	}

	void beforeStart(Object bean) {
		this.adapter.beforeStart(bean);
	}

	// An adapter that fails on only some beans has recognised those. For one that fails
	// on all, even on itself, its library or its conditions say what its library's beans
	// are.
	private boolean belongsToLibrary(Object bean) {
		try {
			offer(this.name, this.adapter);
			return true;
		}
		catch (LinkageError ex) {
			return (this.adapter instanceof LibraryAdapter library) ? library.library().isUsedBy(bean)
					: requiredClasses().anyMatch((type) -> type.isInstance(bean));
		}
	}

	private Stream<Class<?>> requiredClasses() {
		List<AnnotatedElement> declarations = new ArrayList<>(List.of(this.adapter.getClass()));
		if (this.beanFactory.containsBeanDefinition(this.name)
				&& this.beanFactory.getMergedBeanDefinition(this.name) instanceof RootBeanDefinition definition) {
			Method method = definition.getResolvedFactoryMethod();
			declarations.addAll((method != null) ? List.of(method, method.getDeclaringClass()) : List.of());
		}
		ClassLoader loader = this.beanFactory.getBeanClassLoader();
		return declarations.stream()
			.map((declaration) -> AnnotatedElementUtils.getMergedAnnotation(declaration, ConditionalOnClass.class))
			.filter(Objects::nonNull)
			.flatMap((condition) -> Stream.concat(Stream.of(condition.value()),
					Stream.of(condition.name())
						.filter((type) -> ClassUtils.isPresent(type, loader))
						.map((type) -> ClassUtils.resolveClassName(type, loader))));
	}

}
