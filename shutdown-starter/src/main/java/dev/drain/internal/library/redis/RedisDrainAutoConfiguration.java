package dev.drain.internal.library.redis;

import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.core.annotation.Order;

import dev.drain.DrainAdapter;
import dev.drain.internal.adapter.AdapterSupport;

/**
 * Has Spring Data Redis take part in the drain.
 */
@AutoConfiguration
@ConditionalOnClass(name = "org.springframework.data.redis.core.RedisTemplate")
@ImportRuntimeHints(RedisLibrary.class)
class RedisDrainAutoConfiguration {

	@Bean
	@Order
	DrainAdapter drainRedisAdapter(AdapterSupport support) {
		return new RedisLibrary().adapter(() -> new RedisAdapter(support));
	}

}
