package dev.drain.autoconfigure;

import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.boot.context.properties.bind.BindableRuntimeHintsRegistrar;

import dev.drain.Drainable;
import dev.drain.internal.engine.Internals;
import dev.drain.internal.observe.PushgatewayInternals;
import dev.drain.internal.pending.ReactorInternals;
import dev.drain.internal.web.jetty.JettyInternals;
import dev.drain.internal.web.netty.NettyInternals;
import dev.drain.internal.web.tomcat.TomcatInternals;

/**
 * Hints for what the core reaches by reflection. Each library has its own.
 */
final class DrainRuntimeHints implements RuntimeHintsRegistrar {

	@Override
	public void registerHints(RuntimeHints hints, @Nullable ClassLoader classLoader) {
		BindableRuntimeHintsRegistrar.forTypes(DrainProperties.class).registerHints(hints);
		hints.proxies().registerJdkProxy(Drainable.class);
		Stream
			.of(new Internals(), new TomcatInternals(), new JettyInternals(), new NettyInternals(),
					new ReactorInternals(), new PushgatewayInternals())
			.forEach((library) -> library.registerHints(hints, classLoader));
	}

}
