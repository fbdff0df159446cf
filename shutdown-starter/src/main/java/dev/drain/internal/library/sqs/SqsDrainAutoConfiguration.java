package dev.drain.internal.library.sqs;

import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.core.annotation.Order;

import dev.drain.DrainAdapter;
import dev.drain.internal.adapter.AdapterSupport;

/**
 * Has SQS take part in the drain.
 */
@AutoConfiguration
@ConditionalOnClass(
		name = { "io.awspring.cloud.sqs.annotation.SqsListener", "software.amazon.awssdk.services.sqs.SqsAsyncClient" })
@ImportRuntimeHints(SqsLibrary.class)
class SqsDrainAutoConfiguration {

	@Bean
	@Order
	DrainAdapter drainSqsAdapter(AdapterSupport support) {
		return new SqsLibrary().adapter(() -> new SqsAdapter(support));
	}

}
