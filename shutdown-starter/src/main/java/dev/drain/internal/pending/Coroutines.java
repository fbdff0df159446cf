package dev.drain.internal.pending;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Supplier;

import kotlin.Lazy;
import kotlin.NotImplementedError;
import kotlin.coroutines.Continuation;
import kotlinx.coroutines.CoroutineName;
import kotlinx.coroutines.CoroutineScope;
import kotlinx.coroutines.Job;
import org.jspecify.annotations.Nullable;

import org.springframework.aop.scope.ScopedObject;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

import dev.drain.internal.engine.Settings;
import dev.drain.internal.scan.BeanFields;

/**
 * The coroutines of each {@link CoroutineScope} that is a bean, or that a bean holds.
 * Those from start-up are left running. Kotlin does not record where a coroutine was
 * launched, so each is known by its scope's holder and its {@link CoroutineName}.
 */
final class Coroutines extends PendingWork {

	private final ConfigurableListableBeanFactory beanFactory;

	private final Set<Job> fromStartUp = Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

	/**
	 * The scopes' jobs, each with its holder's name.
	 */
	private volatile Map<Job, String> scopes = Map.of();

	Coroutines(ConfigurableListableBeanFactory beanFactory, Supplier<Settings> settings) {
		super("coroutines", "coroutine", settings);
		this.beanFactory = beanFactory;
	}

	@Override
	public void find(BeanFields fields) {
		Map<Job, String> scopes = new LinkedHashMap<>();
		for (String name : this.beanFactory.getSingletonNames()) {
			Object bean = this.beanFactory.getSingleton(name);
			// A scoped proxy would create its target
			if (!(bean instanceof ScopedObject)) {
				add(bean, name, scopes);
			}
		}
		fields.holders().forEach((value, holder) -> add(value, holder.getName(), scopes));
		this.scopes = scopes;
	}

	private static void add(@Nullable Object value, String holder, Map<Job, String> scopes) {
		try {
			Object held = (value instanceof Lazy<?> lazy && lazy.isInitialized()) ? lazy.getValue() : value;
			Job job = (held instanceof CoroutineScope scope) ? scope.getCoroutineContext().get(Job.Key) : null;
			if (job != null) {
				scopes.putIfAbsent(job, holder);
			}
		}
		catch (RuntimeException | NotImplementedError ex) {
			// A scope that has no context yet, such as a lateinit one, has launched
			// nothing
		}
	}

	@Override
	public void onStartUpEnded() {
		items().forEach((item) -> this.fromStartUp.add((Job) item.handle()));
	}

	@Override
	List<Item> items() {
		Map<Job, Item> items = new LinkedHashMap<>();
		this.scopes.forEach((job, holder) -> collect(job, holder, items));
		return List.copyOf(items.values());
	}

	private void collect(Job parent, String holder, Map<Job, Item> items) {
		parent.getChildren().iterator().forEachRemaining((child) -> {
			if (!(child instanceof Continuation<?> coroutine)) {
				// A nested scope's job, which never completes
				collect(child, holder, items);
			}
			// A lazy one is neither, and a cancelled one may be in a finally block
			else if (child.isActive() || child.isCancelled()) {
				CoroutineName name = coroutine.getContext().get(CoroutineName.Key);
				String origin = (name != null) ? holder + " (" + name.getName() + ")" : holder;
				items.putIfAbsent(child, new Item(child, () -> origin, this.fromStartUp.contains(child)));
			}
		});
	}

}
