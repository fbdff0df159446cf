package dev.drain.internal.executors;

import java.util.concurrent.ExecutorService;

import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.AbstractBeanDefinition;

/**
 * Has Spring destroy the JDK's executors with {@code shutdown()}. Their {@code close()}
 * would wait for what the drain has let go, such as a task that is exiting.
 */
public final class DestroyMethods implements BeanPostProcessor {

	private final ConfigurableListableBeanFactory beanFactory;

	public DestroyMethods(ConfigurableListableBeanFactory beanFactory) {
		this.beanFactory = beanFactory;
	}

	@Override
	public Object postProcessAfterInitialization(Object bean, String name) {
		if (bean instanceof ExecutorService && bean.getClass().getName().startsWith("java.")
				&& this.beanFactory.containsBeanDefinition(name) && !this.beanFactory.isFactoryBean(name)) {
			BeanDefinition definition = this.beanFactory.getMergedBeanDefinition(name);
			if (definition.isSingleton()
					&& AbstractBeanDefinition.INFER_METHOD.equals(definition.getDestroyMethodName())) {
				definition.setDestroyMethodName("shutdown");
			}
		}
		return bean;
	}

}
