package dev.drain.internal.stores;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.ClassUtils;

/**
 * Finds the stores among an application's beans.
 */
public final class Stores {

	/**
	 * In the order in which they close. By name, since each is optional.
	 */
	private static final List<String> TYPES = List.of("javax.sql.DataSource");

	private Stores() {
	}

	/**
	 * Return the stores' names, lazy ones included, in the order in which they close.
	 * @param beanFactory the application's beans
	 * @param named the beans that the user has put among the stores
	 * @return the names
	 */
	public static List<String> find(ConfigurableListableBeanFactory beanFactory, List<String> named) {
		Set<String> stores = new LinkedHashSet<>();
		for (String type : TYPES) {
			if (ClassUtils.isPresent(type, beanFactory.getBeanClassLoader())) {
				String[] names = beanFactory.getBeanNamesForType(
						ClassUtils.resolveClassName(type, beanFactory.getBeanClassLoader()), false, false);
				// Newest first, as Spring would
				for (int i = names.length - 1; i >= 0; i--) {
					stores.add(BeanFactoryUtils.transformedBeanName(names[i]));
				}
			}
		}
		named.forEach(stores::remove);
		stores.addAll(named);
		return List.copyOf(stores);
	}

}
