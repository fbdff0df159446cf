package dev.drain.internal.scan;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

import org.jspecify.annotations.Nullable;

import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.context.annotation.ScannedGenericBeanDefinition;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.util.ClassUtils;

/**
 * The packages of an application's main class, its sources and its scanned components.
 */
public final class ApplicationCode {

	private final ConfigurableListableBeanFactory beanFactory;

	private final Set<String> packages = ConcurrentHashMap.newKeySet();

	private final Map<String, Boolean> classes = new ConcurrentHashMap<>();

	private volatile Found found = Found.NONE;

	public ApplicationCode(ConfigurableListableBeanFactory beanFactory) {
		this.beanFactory = beanFactory;
	}

	public void addMainAndSources(SpringApplication application) {
		List<@Nullable Object> sources = new ArrayList<>(application.getAllSources());
		sources.add(application.getMainApplicationClass());
		for (Object source : sources) {
			if (source instanceof Class<?> type) {
				this.packages.add(type.getPackageName());
			}
		}
		this.classes.clear();
		this.found = Found.NONE;
	}

	void addComponents() {
		if (AutoConfigurationPackages.has(this.beanFactory)) {
			this.packages.addAll(AutoConfigurationPackages.get(this.beanFactory));
		}
		for (String name : this.beanFactory.getBeanDefinitionNames()) {
			if (this.beanFactory.getBeanDefinition(name) instanceof ScannedGenericBeanDefinition scanned) {
				this.packages.add(ClassUtils.getPackageName(scanned.getMetadata().getClassName()));
			}
		}
		this.classes.clear();
		this.found = Found.NONE;
	}

	/**
	 * Return the singletons whose classes are the application's, without their proxies.
	 */
	Map<String, Object> beans() {
		return found().beans();
	}

	/**
	 * Return the libraries' aspects, which run the application's methods and may schedule
	 * them to run again.
	 */
	public List<Object> aspectsOfLibraries() {
		return found().aspects();
	}

	private Found found() {
		int singletons = this.beanFactory.getSingletonCount();
		Found found = this.found;
		// A drain asks several times, and only a lazy bean changes the answer
		if (found.singletons() != singletons) {
			found = findBeans(singletons);
			this.found = found;
		}
		return found;
	}

	private Found findBeans(int singletons) {
		Map<String, Object> beans = new LinkedHashMap<>();
		List<Object> aspects = new ArrayList<>();
		for (String name : this.beanFactory.getSingletonNames()) {
			Object bean = this.beanFactory.getSingleton(name);
			if (bean == null) {
				continue;
			}
			if (includes(AopUtils.getTargetClass(bean).getName())) {
				beans.put(name, Objects.requireNonNullElse(AopProxyUtils.getSingletonTarget(bean), bean));
			}
			else if (AnnotatedElementUtils.isAnnotated(bean.getClass(), "org.aspectj.lang.annotation.Aspect")) {
				aspects.add(bean);
			}
		}
		return new Found(singletons, beans, aspects);
	}

	public boolean includes(String className) {
		Boolean known = this.classes.get(className);
		if (known == null) {
			known = !className.startsWith("dev.drain.internal.") && isInAPackage(className);
			this.classes.put(className, known);
		}
		return known;
	}

	public boolean isInAPackage(String className) {
		String name = ClassUtils.getPackageName(className);
		while (!this.packages.contains(name) && name.contains(".")) {
			name = ClassUtils.getPackageName(name);
		}
		return this.packages.contains(name);
	}

	private record Found(int singletons, Map<String, Object> beans, List<Object> aspects) {

		static final Found NONE = new Found(-1, Map.of(), List.of());

	}

}
