package dev.drain.internal.library.jms;

import dev.drain.internal.adapter.Frame;
import dev.drain.internal.adapter.Library;
import dev.drain.internal.adapter.NamedClass;
import dev.drain.internal.adapter.ReflectedMember;

/**
 * What the starter expects of JMS.
 */
final class JmsLibrary extends Library {

	static final NamedClass CONTAINER = new NamedClass("org.springframework.jms.listener.MessageListenerContainer");

	static final NamedClass REGISTRY = new NamedClass("org.springframework.jms.config.JmsListenerEndpointRegistry");

	static final ReflectedMember CONSUMERS = new ReflectedMember("Set scheduledInvokers",
			"org.springframework.jms.listener.DefaultMessageListenerContainer");

	static final ReflectedMember THREAD = new ReflectedMember("Thread currentReceiveThread",
			"org.springframework.jms.listener.DefaultMessageListenerContainer$AsyncMessageListenerInvoker");

	static final ReflectedMember STOP_DELIVERY = new ReflectedMember("void stopSharedConnection()",
			"org.springframework.jms.listener.AbstractJmsListeningContainer");

	static final ReflectedMember CONNECTION_FACTORY = new ReflectedMember("ConnectionFactory getConnectionFactory()",
			"org.springframework.jms.support.JmsAccessor");

	static final Frame LISTENER = new Frame("org.springframework.jms.listener.AbstractMessageListenerContainer",
			"doExecuteListener");

	JmsLibrary() {
		super("JMS", CONTAINER, REGISTRY);
		isIn("org.springframework.jms");
		isTestedWith("spring-jms", "6.2", "7.1");
	}

}
