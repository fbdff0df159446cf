package dev.drain.internal.dryrun;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.Stream;

import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

import dev.drain.Drain;
import dev.drain.DrainAdapter;
import dev.drain.Drainable;
import dev.drain.internal.adapter.Library;
import dev.drain.internal.adapter.LibraryAdapter;
import dev.drain.internal.engine.Doubt;
import dev.drain.internal.engine.Findings;
import dev.drain.internal.engine.Settings;
import dev.drain.internal.scan.ThreadScanner;
import dev.drain.internal.support.Stacks;

/**
 * What a drain would include, and a dry run cannot look at without calling or changing
 * it.
 */
public final class BlindSpots {

	private final List<String> names = new CopyOnWriteArrayList<>();

	/**
	 * The adapters whose libraries are in use, and do not fit them.
	 */
	private final List<String> misfits = new CopyOnWriteArrayList<>();

	private final ConfigurableListableBeanFactory beanFactory;

	private final Supplier<Settings> settings;

	private final Findings findings;

	public BlindSpots(ConfigurableListableBeanFactory beanFactory, Supplier<Settings> settings, Findings findings) {
		this.beanFactory = beanFactory;
		this.settings = settings;
		this.findings = findings;
	}

	/**
	 * Go through the singletons.
	 * @return words for each blind spot
	 */
	public List<String> find() {
		Map<String, Object> beans = new LinkedHashMap<>();
		Stream.of(this.beanFactory.getSingletonNames())
			.forEach((name) -> beans.computeIfAbsent(name, this.beanFactory::getSingleton));
		beans.forEach((name, bean) -> {
			if (bean instanceof LibraryAdapter adapter) {
				note(name, adapter.library(), beans.values());
			}
			else if ((bean instanceof Drainable || bean instanceof DrainAdapter)
					&& !bean.getClass().getName().startsWith("dev.drain.internal.")
					&& !this.settings.get().ignores(name)) {
				this.names.add("the work of " + name);
			}
			else if (bean instanceof Drain && this.beanFactory.getDependentBeans(name).length > 0) {
				this.names.add("holds");
			}
		});
		if (beans.containsKey("webSocketHandlerMapping") || beans.containsKey("stompWebSocketHandlerMapping")) {
			this.names.add("WebSockets");
		}
		return List.copyOf(this.names);
	}

	private void note(String adapterName, Library library, Collection<Object> beans) {
		Optional<LinkageError> mismatch = library.findMismatch();
		mismatch.ifPresent(this.findings::unsupportedVersion);
		if (beans.stream().anyMatch(library::isUsedBy)) {
			this.names.add("the work of " + library.name());
			if (mismatch.isPresent() && !this.settings.get().ignores(adapterName)) {
				this.misfits.add(adapterName);
			}
		}
	}

	void reportTo(DryRunReport report) {
		this.names.forEach(report::notLookedAt);
		this.misfits.forEach((name) -> report.doubt(name, Doubt.ofUncounted(name, this.settings.get().ignoring(name))));
		// Only a thread dump shows them, and that can take seconds
		if (Stacks.liveThreads().stream().anyMatch(ThreadScanner::carriesVirtualThreads)) {
			report.notLookedAt("virtual threads outside Spring's executors");
		}
	}

}
