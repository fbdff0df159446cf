package dev.drain.internal.web.netty;

import java.util.function.Supplier;

import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.reactive.socket.server.WebSocketService;

/**
 * Tracks the WebSockets that Spring Cloud Gateway proxies. It upgrades them in a filter,
 * through a bean of its own, so they never reach a handler adapter.
 */
public final class GatewaySockets implements BeanPostProcessor {

	private final ConfigurableListableBeanFactory beanFactory;

	public GatewaySockets(ConfigurableListableBeanFactory beanFactory) {
		this.beanFactory = beanFactory;
	}

	@Override
	public Object postProcessAfterInitialization(Object bean, String name) {
		// One that is declared as its class may be injected as that
		if (!(bean instanceof WebSocketService service) || !this.beanFactory.containsBeanDefinition(name)
				|| this.beanFactory.getMergedBeanDefinition(name)
					.getResolvableType()
					.toClass() != WebSocketService.class) {
			return bean;
		}
		Supplier<ReactiveWebSocketAdapter> sockets = SingletonSupplier
			.of(() -> this.beanFactory.getBean(ReactiveWebSocketAdapter.class));
		return (WebSocketService) (exchange, handler) -> service.handleRequest(exchange,
				handler.getClass().getName().startsWith("org.springframework.cloud.gateway.")
						? sockets.get().tracking(handler, true) : handler);
	}

}
