package dev.drain.internal.library.rabbit;

import java.lang.ref.WeakReference;
import java.lang.reflect.Proxy;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;

import com.rabbitmq.client.Channel;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;

import org.springframework.amqp.core.Message;
import org.springframework.aop.framework.ProxyFactory;

import static org.assertj.core.api.Assertions.assertThat;

class RabbitFuturesTests {

	private final RabbitFutures futures = new RabbitFutures();

	@Test
	void deliveriesOfALostConnectionAreFreedOnceTheNextOneDelivers() {
		AtomicBoolean connected = new AtomicBoolean(true);
		WeakReference<Channel> lost = deliverOnANewChannel(connected);
		connected.set(false);
		deliverOnANewChannel(new AtomicBoolean(true));
		Awaitility.await().until(() -> {
			System.gc();
			return lost.get() == null;
		});
		assertThat(this.futures.hasOpen()).isTrue();
	}

	// To a listener that never acknowledges
	@SuppressWarnings("unchecked")
	private WeakReference<Channel> deliverOnANewChannel(AtomicBoolean open) {
		Channel channel = (Channel) Proxy.newProxyInstance(getClass().getClassLoader(),
				new Class<?>[] { Channel.class }, (proxy, method, arguments) -> switch (method.getName()) {
					case "hashCode" -> System.identityHashCode(proxy);
					case "equals" -> proxy == arguments[0];
					default -> open.get();
				});
		ProxyFactory listener = new ProxyFactory((BiConsumer<Channel, Message>) (given, message) -> {
		});
		listener.addAdvice(this.futures);
		((BiConsumer<Channel, Message>) listener.getProxy()).accept(channel, new Message(new byte[0]));
		return new WeakReference<>(channel);
	}

}
