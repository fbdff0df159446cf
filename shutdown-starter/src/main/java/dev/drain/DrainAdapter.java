package dev.drain;

import org.jspecify.annotations.Nullable;

/**
 * A bean that has the beans of a library take part in the drain. <pre class="code">
 * &#64;Bean
 * DrainAdapter pollers() {
 *     return (name, bean) -&gt; (bean instanceof Poller poller) ? Drainable.stopping(poller) : null;
 * }
 * </pre> Adapters are asked in their {@link org.springframework.core.annotation.Order
 * order}, and the first answer counts. The starter's own come last.
 */
@FunctionalInterface
public interface DrainAdapter {

	/**
	 * Adapt a singleton that is not itself a {@link Drainable}. Called once the
	 * singletons have been created, and for a lazy one when it is.
	 * @param beanName the bean's name
	 * @param bean the bean, which may be a proxy
	 * @return what drains it, or {@code null} if it is not this library's
	 */
	@Nullable Drainable adapt(String beanName, Object bean);

	/**
	 * Make the settings that a bean reads as it starts. Called for the beans that this
	 * adapter has adapted, each time that lifecycle beans are about to start.
	 * @param bean the bean
	 */
	default void beforeStart(Object bean) {
	}

}
