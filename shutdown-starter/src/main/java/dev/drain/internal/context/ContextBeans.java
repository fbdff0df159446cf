package dev.drain.internal.context;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.DefaultSingletonBeanRegistry;
import org.springframework.context.Lifecycle;
import org.springframework.context.support.AbstractApplicationContext;
import org.springframework.util.function.SingletonSupplier;

import dev.drain.internal.engine.Member;
import dev.drain.internal.engine.Progress;
import dev.drain.internal.engine.Settings;
import dev.drain.internal.threads.Threads;

/**
 * The beans of an application context.
 */
public final class ContextBeans implements Beans {

	static final String CALLBACK = "drain.destroyBeans";

	private final ConfigurableListableBeanFactory beanFactory;

	private final Progress progress;

	private final Threads threads;

	private final Dependencies dependencies;

	private final Disposables disposables;

	private volatile LateBeans late = new LateBeans(List.of(), List.of());

	private volatile Supplier<Map<String, Lifecycle>> source = this::namedLifecycles;

	private final Supplier<Map<String, Lifecycle>> lifecycles = SingletonSupplier.of(() -> this.source.get());

	ContextBeans(ConfigurableListableBeanFactory beanFactory, Progress progress, Threads threads) {
		this.beanFactory = beanFactory;
		this.progress = progress;
		this.threads = threads;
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
	 * Return the beans as they are now, and leave the drain to read them for itself.
	 */
	Beans readApart() {
		ContextBeans apart = new ContextBeans(this.beanFactory, this.progress, this.threads);
		apart.late = this.late;
		apart.source = this.source;
		return apart;
	}

	@Override
	public Settings settings() {
		return this.progress.settings();
	}

	@Override
	public Dependencies dependencies() {
		return this.dependencies;
	}

	@Override
	public List<Member> members() {
		return this.progress.awaitedMembers();
	}

	@Override
	public Set<String> executors() {
		return this.threads.executorNames();
	}

	@Override
	public LateBeans late() {
		return this.late;
	}

	@Override
	public List<String> registries() {
		return Stream.of("AutoServiceRegistration", "ServiceRegistry")
			.flatMap((type) -> Stores
				.namesOfType(this.beanFactory, "org.springframework.cloud.client.serviceregistry." + type)
				.stream())
			.toList();
	}

	@Override
	public boolean haveOwnProcessor() {
		return !(this.beanFactory
			.getSingleton(AbstractApplicationContext.LIFECYCLE_PROCESSOR_BEAN_NAME) instanceof DrainLifecycleProcessor);
	}

	@Override
	public Map<String, Lifecycle> lifecycles() {
		return this.lifecycles.get();
	}

	private Map<String, Lifecycle> namedLifecycles() {
		Map<String, Lifecycle> beans = new LinkedHashMap<>();
		for (List<String> names : settings().beans().values()) {
			for (String name : names) {
				if (this.beanFactory.getSingleton(name) instanceof Lifecycle bean) {
					beans.put(name, bean);
				}
			}
		}
		return beans;
	}

	@Override
	public List<String> disposables() {
		List<String> names = this.disposables.newestFirst();
		names.remove(CALLBACK);
		return names;
	}

	Disposables callbacks() {
		return this.disposables;
	}

}
