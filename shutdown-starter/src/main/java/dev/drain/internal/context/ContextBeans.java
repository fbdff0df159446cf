package dev.drain.internal.context;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.DefaultSingletonBeanRegistry;
import org.springframework.context.Lifecycle;
import org.springframework.context.support.AbstractApplicationContext;
import org.springframework.util.function.SingletonSupplier;

import dev.drain.internal.engine.Member;
import dev.drain.internal.engine.Members;
import dev.drain.internal.engine.Settings;
import dev.drain.internal.executors.ExecutorBeans;
import dev.drain.internal.scan.Callbacks;

/**
 * The beans that the steps of a drain are computed from. Lazy beans can add to them until
 * the destroy callbacks begin.
 */
public final class ContextBeans implements Callbacks {

	static final String CALLBACK = "drain.destroyBeans";

	private final ConfigurableListableBeanFactory beanFactory;

	private final Supplier<Settings> settings;

	private final Members members;

	private final ExecutorBeans executors;

	private final Dependencies dependencies;

	private final Disposables disposables;

	private volatile LateBeans late = new LateBeans(List.of(), List.of());

	private volatile Supplier<Map<String, Lifecycle>> source = this::namedLifecycles;

	private final Supplier<Map<String, Lifecycle>> lifecycles = SingletonSupplier.of(() -> this.source.get());

	public ContextBeans(ConfigurableListableBeanFactory beanFactory, Supplier<Settings> settings, Members members,
			ExecutorBeans executors) {
		this.beanFactory = beanFactory;
		this.settings = settings;
		this.members = members;
		this.executors = executors;
		this.dependencies = new Dependencies(beanFactory);
		this.disposables = Disposables.of((DefaultSingletonBeanRegistry) beanFactory);
	}

	public void closeLast(LateBeans late) {
		this.late = late;
	}

	void takeLifecyclesFrom(Supplier<Map<String, Lifecycle>> processor) {
		this.source = processor;
	}

	/**
	 * Return the beans that exist now, and leave the drain to read them for itself.
	 */
	ContextBeans readApart() {
		ContextBeans apart = new ContextBeans(this.beanFactory, this.settings, this.members, this.executors);
		apart.late = this.late;
		if (!haveOwnProcessor()) {
			apart.source = this::existingLifecycles;
		}
		return apart;
	}

	// Spring's processor would create every lazy SmartLifecycle bean
	private Map<String, Lifecycle> existingLifecycles() {
		return lifecyclesAmong(Stream.of(this.beanFactory.getBeanNamesForType(Lifecycle.class, false, false))
			.map(BeanFactoryUtils::transformedBeanName)
			.filter((name) -> !name.equals(AbstractApplicationContext.LIFECYCLE_PROCESSOR_BEAN_NAME)));
	}

	Settings settings() {
		return this.settings.get();
	}

	Dependencies dependencies() {
		return this.dependencies;
	}

	/**
	 * Return the members that are not ignored.
	 */
	List<Member> members() {
		return this.members.awaited();
	}

	Set<String> executors() {
		return this.executors.names();
	}

	public LateBeans late() {
		return this.late;
	}

	/**
	 * Return the beans that register the service with a service registry.
	 */
	List<String> registries() {
		return Stream.of("AutoServiceRegistration", "ServiceRegistry")
			.flatMap((type) -> Stores
				.namesOfType(this.beanFactory, "org.springframework.cloud.client.serviceregistry." + type)
				.stream())
			.toList();
	}

	/**
	 * Return whether the application's own lifecycle processor stops the lifecycle beans.
	 */
	boolean haveOwnProcessor() {
		return !(this.beanFactory
			.getSingleton(AbstractApplicationContext.LIFECYCLE_PROCESSOR_BEAN_NAME) instanceof DrainLifecycleProcessor);
	}

	/**
	 * Return the lifecycle beans that are the drain's to stop.
	 */
	Map<String, Lifecycle> lifecycles() {
		return this.lifecycles.get();
	}

	private Map<String, Lifecycle> namedLifecycles() {
		return lifecyclesAmong(settings().beans().values().stream().flatMap(List::stream));
	}

	private Map<String, Lifecycle> lifecyclesAmong(Stream<String> names) {
		Map<String, Lifecycle> beans = new LinkedHashMap<>();
		for (String name : names.filter(this.beanFactory::containsSingleton).toList()) {
			if (this.beanFactory.getSingleton(name) instanceof Lifecycle bean) {
				beans.put(name, bean);
			}
		}
		return beans;
	}

	/**
	 * Return the beans that have destroy callbacks.
	 * @return their names, in the order in which Spring would run them
	 */
	public List<String> disposables() {
		List<String> names = this.disposables.newestFirst();
		names.remove(CALLBACK);
		return names;
	}

	@Override
	public boolean isPending(String name) {
		return this.disposables.contains(name) || (!hasRun(name)
				&& (this.beanFactory.getSingleton(name) instanceof Lifecycle || settings().groupOf(name) != null));
	}

	@Override
	public boolean hasRun(String name) {
		return this.members.isClosed(name);
	}

	Disposables callbacks() {
		return this.disposables;
	}

}
