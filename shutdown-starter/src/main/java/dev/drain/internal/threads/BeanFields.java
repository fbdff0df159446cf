package dev.drain.internal.threads;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.Predicate;

import org.jspecify.annotations.Nullable;

import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.ReflectionUtils;

/**
 * The pools and queues in the fields of the application's own beans. They show how much
 * is behind the threads that a look finds.
 */
final class BeanFields {

	private final ConfigurableListableBeanFactory beanFactory;

	private final ApplicationCode code;

	private final PoolFinder finder;

	private final List<Pool> pools = new CopyOnWriteArrayList<>();

	private final List<BlockingQueue<?>> queues = new CopyOnWriteArrayList<>();

	BeanFields(ConfigurableListableBeanFactory beanFactory, ApplicationCode code, PoolFinder finder) {
		this.beanFactory = beanFactory;
		this.code = code;
		this.finder = finder;
	}

	/**
	 * Read the fields. That waits for the drain, since a bean may fill one at any time.
	 */
	void read() {
		for (String name : this.beanFactory.getSingletonNames()) {
			Object bean = this.beanFactory.getSingleton(name);
			if (bean != null && this.code.includes(AopUtils.getTargetClass(bean).getName())) {
				Object target = Objects.requireNonNullElse(AopProxyUtils.getSingletonTarget(bean), bean);
				for (Executor executor : valuesOf(target, Executor.class, this.code::includes)) {
					this.pools.addAll(this.finder.peek(executor));
				}
				for (BlockingQueue<?> queue : valuesOf(target, BlockingQueue.class, this.code::includes)) {
					// The size of any other may take a call to a server
					if (queue.getClass().getName().startsWith("java.")) {
						this.queues.add(queue);
					}
				}
			}
		}
	}

	/**
	 * Return the fields as they are now, and leave them to be read again.
	 */
	BeanFields readApart() {
		BeanFields apart = new BeanFields(this.beanFactory, this.code, this.finder.copy());
		apart.pools.addAll(this.pools);
		apart.read();
		return apart;
	}

	/**
	 * Return what an object's fields of some type hold.
	 * @param declaredBy which classes' fields to read, by name
	 */
	static <T> List<T> valuesOf(Object target, Class<T> type, Predicate<String> declaredBy) {
		List<T> values = new ArrayList<>();
		for (Class<?> owner = target.getClass(); owner != null; owner = owner.getSuperclass()) {
			for (Field field : declaredBy.test(owner.getName()) ? fieldsOf(owner) : new Field[0]) {
				Object value = (type.isAssignableFrom(field.getType()) && field.trySetAccessible())
						? ReflectionUtils.getField(field, target) : null;
				if (value != null && value != target) {
					values.add(type.cast(value));
				}
			}
		}
		return values;
	}

	private static Field[] fieldsOf(Class<?> type) {
		try {
			return type.getDeclaredFields();
		}
		catch (LinkageError ex) {
			// One of them has the type of an absent library
			return new Field[0];
		}
	}

	@Nullable Pool poolOf(Sighting thread) {
		return Pool.owning(thread, this.pools);
	}

	List<Pool> pools() {
		return this.pools;
	}

	int queuedItems() {
		return this.queues.stream().mapToInt(BlockingQueue::size).sum();
	}

}
