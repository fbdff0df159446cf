package dev.drain.internal.threads;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.ApplicationListener;
import org.springframework.context.Lifecycle;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.event.ApplicationListenerMethodAdapter;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.context.event.GenericApplicationListenerAdapter;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.function.SingletonSupplier;

import dev.drain.Drain;
import dev.drain.DrainBacklog;
import dev.drain.DrainGroup;
import dev.drain.Drainable;
import dev.drain.internal.engine.Doubt;
import dev.drain.internal.engine.Engine;
import dev.drain.internal.engine.Forecast;
import dev.drain.internal.engine.Member;
import dev.drain.internal.engine.Warning;

/**
 * Says what the {@link Rule} makes of the threads ahead of a drain, and changes nothing.
 */
public final class ThreadForecast {

	private static final int MOST_WORKERS = 1_000;

	private final Lookout lookout;

	private final Engine engine;

	private final ConfigurableListableBeanFactory beanFactory;

	private final ApplicationCode code;

	private final Supplier<List<String>> disposables;

	private final Supplier<Look> look;

	private final Supplier<Map<Long, Member>> owners = SingletonSupplier.of(this::findOwners);

	ThreadForecast(Lookout lookout, Engine engine, ConfigurableListableBeanFactory beanFactory, ApplicationCode code,
			Supplier<List<String>> disposables) {
		this.disposables = SingletonSupplier.of(disposables);
		this.lookout = lookout;
		this.engine = engine;
		this.beanFactory = beanFactory;
		this.code = code;
		this.look = SingletonSupplier.of(lookout::peek);
	}

	/**
	 * Return whether start-up has left anything running, without a further look.
	 * @return whether it has
	 */
	public boolean hasStartUpTasks() {
		return this.lookout.hasFoundStartUpTasks() || this.engine.process().isMainRunning();
	}

	/**
	 * Return the threads that are in the application's code or have its work, those that
	 * could spoil a stop first.
	 * @return the threads
	 */
	public List<Forecast.RunningThread> threads() {
		List<Forecast.RunningThread> threads = new ArrayList<>();
		List<Look.Entry> entries = this.look.get().of(Kind.values());
		entries.sort(Comparator.comparing((entry) -> kindOf(entry) != Kind.LOOP && kindOf(entry) != Kind.UNSURE));
		for (Look.Entry entry : entries) {
			Sighting thread = entry.thread();
			Member owner = ownerOf(entry);
			if (thread.id() != Thread.currentThread().getId()
					&& (entry.kind() != Kind.IDLE || thread.activity().isInApplication())) {
				String resource = (owner != null) ? owner.name()
						: ((entry.executor() != null) ? entry.executor().name() : null);
				threads.add(new Forecast.RunningThread(
						(owner != null && owner.group() == DrainGroup.WEB) ? null : thread.name(),
						kindOf(entry).name().toLowerCase(Locale.ROOT), resource, thread.activity().innermostFrame()));
			}
		}

		return threads;
	}

	/**
	 * Return a warning for each task that would keep a stop from exit code 0.
	 * @param alsoLater whether to include the threads that began after start-up, which
	 * one look cannot tell from work that is about to end
	 * @return the warnings
	 */
	public List<Warning> warnings(boolean alsoLater) {
		Map<String, Warning> warnings = new LinkedHashMap<>();
		for (Look.Entry entry : this.look.get().of(Kind.LOOP, Kind.UNSURE)) {
			Sighting thread = entry.thread();
			boolean lasting = this.lookout.startUp().isTask(thread) || (alsoLater && thread.activity().isWholeThread());
			if (lasting && !warnings.containsKey(thread.activity().entry()) && ownerOf(entry) == null
					&& !mayBeEnded(entry)) {
				warnings.put(thread.activity().entry(), warningFor(entry));
			}
		}
		if (this.engine.process().isMainRunning()) {
			warnings.put("main", new Warning("While main is running, a stop exits 143", Doubt.MAIN.mend()));
		}
		return List.copyOf(warnings.values());
	}

	private static Warning warningFor(Look.Entry entry) {
		String start = "If " + entry.thread().describe() + " does not end, a stop exits ";
		// Spring itself waits for every task on its own pools
		if (entry.executor() != null
				&& (entry.kind() == Kind.LOOP || (entry.pool() instanceof ThreadPool pool && !pool.isPlain()))) {
			return new Warning(start + 1,
					"End it when Drain.isDraining(), or add " + entry.executor().name() + " to drain.ignore");
		}
		return new Warning(start + 143, (entry.kind() == Kind.LOOP) ? Verdict.LOOP : Verdict.UNSURE);
	}

	private Kind kindOf(Look.Entry entry) {
		return (ownerOf(entry) != null) ? Kind.WORK : entry.kind();
	}

	// By the time of its own look, a drain will have waited for their work
	private @Nullable Member ownerOf(Look.Entry entry) {
		return (entry.executor() == null && entry.kind() != Kind.IDLE) ? this.owners.get().get(entry.thread().id())
				: null;
	}

	private Map<Long, Member> findOwners() {
		Map<Long, Member> owners = new HashMap<>();
		for (Member member : this.engine.progress().awaitedMembers()) {
			boolean seenByTheLook = member.name().equals(LooseThreads.NAME)
					|| this.lookout.isExecutor(member.beanName());
			DrainBacklog backlog = seenByTheLook ? null : member.reportedBacklog();
			if (backlog != null) {
				backlog.threads().forEach((thread) -> owners.putIfAbsent(thread.getId(), member));
			}
		}
		return owners;
	}

	/**
	 * Return whether a bean that hears of the stop in time has the task's code, or holds
	 * its worker, its thread or a pool. That is a guess, so it only ever silences a
	 * warning.
	 */
	private boolean mayBeEnded(Look.Entry entry) {
		if (entry.executor() != null && entry.executor().hasRunningHolder()) {
			return true;
		}
		for (String name : this.beanFactory.getSingletonNames()) {
			Object bean = this.beanFactory.getSingleton(name);
			Class<?> type = (bean != null) ? ClassUtils.getUserClass(AopUtils.getTargetClass(bean)) : null;
			if (bean != null && type != null && this.code.includes(type.getName())
					&& (runsCodeOf(entry.thread(), type) || holdsItsTask(bean, entry.thread()))
					&& (hearsOfTheStop(name, bean, entry.kind()) || listensForTheClose(bean, type))) {
				return true;
			}
		}
		return false;
	}

	private boolean hearsOfTheStop(String name, Object bean, Kind kind) {
		if (bean instanceof Drainable || Stream.of(this.beanFactory.getDependenciesForBean(name))
			.anyMatch((dependency) -> this.beanFactory.getSingleton(dependency) instanceof Drain)) {
			return true;
		}
		// What is unsure has spoilt the exit code by the time of these callbacks
		return bean instanceof SmartLifecycle
				|| (kind == Kind.LOOP && (bean instanceof Lifecycle || this.disposables.get().contains(name)));
	}

	private static boolean listensForTheClose(Object bean, Class<?> type) {
		if (bean instanceof ApplicationListener<?> listener
				&& new GenericApplicationListenerAdapter(listener).supportsEventType(ContextClosedEvent.class)) {
			return true;
		}
		return Stream.of(ReflectionUtils.getUniqueDeclaredMethods(type))
			.anyMatch((method) -> AnnotatedElementUtils.hasAnnotation(method, EventListener.class)
					&& new ApplicationListenerMethodAdapter("", type, method)
						.supportsEventType(ContextClosedEvent.class));
	}

	private boolean runsCodeOf(Sighting thread, Class<?> type) {
		return this.code.includes(type.getName())
				&& thread.activity().isInsideAny(List.of(type.getName() + ".", type.getName() + "$"));
	}

	private boolean holdsItsTask(Object bean, Sighting thread) {
		Object target = Objects.requireNonNullElse(AopProxyUtils.getSingletonTarget(bean), bean);
		return BeanFields.valuesOf(target, Object.class, this.code::includes)
			.stream()
			.flatMap((value) -> (value instanceof ArrayList<?> list && list.size() <= MOST_WORKERS)
					? Stream.of(list.toArray()) : Stream.of(value))
			.filter(Objects::nonNull)
			.anyMatch((value) -> value == thread.thread() || runsCodeOf(thread, ClassUtils.getUserClass(value))
					|| (thread.activity().isOnAPool()
							&& (value instanceof ExecutorService || value instanceof Future)));
	}

}
