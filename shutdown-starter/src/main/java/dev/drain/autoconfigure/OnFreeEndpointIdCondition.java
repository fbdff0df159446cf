package dev.drain.autoconfigure;

import java.util.Objects;

import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.autoconfigure.condition.ConditionOutcome;
import org.springframework.boot.autoconfigure.condition.SpringBootCondition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.type.AnnotatedTypeMetadata;

/**
 * Matches unless the application has an endpoint of its own that is called {@code drain}.
 */
final class OnFreeEndpointIdCondition extends SpringBootCondition {

	@Override
	public ConditionOutcome getMatchOutcome(ConditionContext context, AnnotatedTypeMetadata metadata) {
		ConfigurableListableBeanFactory beanFactory = Objects.requireNonNull(context.getBeanFactory());
		for (String name : beanFactory.getBeanDefinitionNames()) {
			Endpoint endpoint = beanFactory.findAnnotationOnBean(name, Endpoint.class, false);
			if (endpoint != null && endpoint.id().equalsIgnoreCase("drain")) {
				return ConditionOutcome.noMatch("The bean '" + name + "' is the endpoint drain");
			}
		}
		return ConditionOutcome.match();
	}

}
