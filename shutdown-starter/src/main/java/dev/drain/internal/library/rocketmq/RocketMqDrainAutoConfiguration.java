package dev.drain.internal.library.rocketmq;

import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.core.annotation.Order;

import dev.drain.DrainAdapter;
import dev.drain.internal.adapter.AdapterSupport;

/**
 * Has RocketMQ take part in the drain.
 */
@AutoConfiguration
@ConditionalOnClass(name = "org.apache.rocketmq.spring.annotation.RocketMQMessageListener")
@ImportRuntimeHints(RocketMqLibrary.class)
class RocketMqDrainAutoConfiguration {

	@Bean
	@Order
	DrainAdapter drainRocketMqAdapter(AdapterSupport support) {
		return new RocketMqLibrary().adapter(() -> (name, bean) -> RocketMqLibrary.BEAN.isInstance(bean)
				? new RocketMqContainer(name, bean, support) : null);
	}

}
