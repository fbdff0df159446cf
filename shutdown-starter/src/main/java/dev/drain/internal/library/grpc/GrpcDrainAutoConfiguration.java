package dev.drain.internal.library.grpc;

import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.core.annotation.Order;

import dev.drain.DrainAdapter;
import dev.drain.internal.adapter.AdapterSupport;

/**
 * Has gRPC take part in the drain.
 */
@AutoConfiguration
@ConditionalOnClass(name = "io.grpc.Server")
@ImportRuntimeHints(GrpcLibrary.class)
class GrpcDrainAutoConfiguration {

	@Bean
	@Order
	@ConditionalOnClass(name = GrpcLibrary.SPRING_GRPC)
	DrainAdapter drainGrpcAdapter(AdapterSupport support) {
		return new GrpcLibrary().adapter(() -> new GrpcAdapter(support));
	}

	@Bean
	@Order
	@ConditionalOnClass(name = GrpcLibrary.NET_DEVH)
	DrainAdapter drainNetDevhGrpcAdapter(AdapterSupport support) {
		return drainGrpcAdapter(support);
	}

}
