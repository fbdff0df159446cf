package dev.drain.internal.scan;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Predicate;

import org.jspecify.annotations.Nullable;

import org.springframework.util.ReflectionUtils;

/**
 * The pools and queues that the application's beans hold, directly or through helper
 * objects of the application's own classes. They show how much work is queued behind the
 * threads that a scan finds.
 *
 * @param pools the pools that are no executor beans
 * @param queues the JDK's blocking queues
 * @param holders everything that is held, each with the class of its holder
 */
public record BeanFields(List<Pool> pools, List<BlockingQueue<?>> queues, Map<Object, Class<?>> holders) {

	public static final BeanFields NONE = new BeanFields(List.of(), List.of(), Map.of());

	private static final int DEEPEST_HELPER = 3;

	/**
	 * A longer list holds data, not workers.
	 */
	private static final int LONGEST_LIST = 1_000;

	private static final Field[] NO_FIELDS = {};

	private static final ClassValue<Field[]> declaredFields = new ClassValue<>() {

		@Override
		protected Field[] computeValue(Class<?> type) {
			try {
				return type.getDeclaredFields();
			}
			catch (LinkageError ex) {
				// A field has an absent library's type. The scan still sees the threads.
				return NO_FIELDS;
			}
		}

	};

	/**
	 * Read the fields as they are now. A bean may fill one at any time.
	 */
	public static BeanFields read(ApplicationCode code, Function<Executor, List<Pool>> poolsOf) {
		BeanFields fields = new BeanFields(new ArrayList<>(), new ArrayList<>(), new IdentityHashMap<>());
		List<Object> level = new ArrayList<>(code.beans().values());
		level.forEach((bean) -> fields.holders.put(bean, bean.getClass()));
		for (int depth = 0; depth <= DEEPEST_HELPER; depth++) {
			List<Object> helpers = new ArrayList<>();
			for (Object holder : level) {
				for (Object value : valuesIn(holder, code)) {
					if (fields.holders.putIfAbsent(value, holder.getClass()) != null) {
						continue;
					}
					if (value instanceof Executor executor) {
						fields.pools.addAll(poolsOf.apply(executor));
					}
					// The size of any other queue may take a call to a server
					else if (value instanceof BlockingQueue<?> queue
							&& value.getClass().getName().startsWith("java.")) {
						fields.queues.add(queue);
					}
					else if (code.includes(value.getClass().getName())) {
						helpers.add(value);
					}
				}
			}
			level = helpers;
		}
		return fields;
	}

	/**
	 * Return what the application's own fields of an object hold, with the elements of
	 * short lists.
	 */
	static List<Object> valuesIn(Object holder, ApplicationCode code) {
		List<Object> values = new ArrayList<>();
		for (Object value : valuesOf(holder, Object.class, code::includes)) {
			values.addAll((value instanceof ArrayList<?> list && list.size() <= LONGEST_LIST) ? list : List.of(value));
		}
		values.removeIf(Objects::isNull);
		return values;
	}

	/**
	 * Return what an object's fields of some type hold.
	 * @param declaredBy which classes' fields to read, by name
	 */
	public static <T> List<T> valuesOf(Object target, Class<T> type, Predicate<String> declaredBy) {
		List<T> values = new ArrayList<>();
		for (Class<?> owner = target.getClass(); owner != null; owner = owner.getSuperclass()) {
			for (Field field : declaredBy.test(owner.getName()) ? declaredFields.get(owner) : NO_FIELDS) {
				Object value = (type.isAssignableFrom(field.getType()) && field.trySetAccessible())
						? ReflectionUtils.getField(field, target) : null;
				if (value != null && value != target) {
					values.add(type.cast(value));
				}
			}
		}
		return values;
	}

	/**
	 * Return the elements of a collection or the values of a map, or else the value
	 * itself. Only the JDK's collections are read, since any other may ask a server.
	 * @param wanted tells by the first element whether the others are worth reading
	 */
	public static List<?> elementsOf(Object value, Predicate<@Nullable Object> wanted) {
		Object values = (value instanceof Map<?, ?> map && isTheJdks(map)) ? map.values() : value;
		try {
			return (values instanceof Collection<?> elements && isTheJdks(elements)
					&& elements.stream().limit(1).anyMatch(wanted)) ? new ArrayList<>(elements) : List.of(value);
		}
		catch (RuntimeException ex) {
			// The application is changing it
			return List.of(value);
		}
	}

	private static boolean isTheJdks(Object collection) {
		return collection.getClass().getName().startsWith("java.");
	}

	public int queuedItems() {
		return this.queues.stream().mapToInt(BlockingQueue::size).sum();
	}

}
