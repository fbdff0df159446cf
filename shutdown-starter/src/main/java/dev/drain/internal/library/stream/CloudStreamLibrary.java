package dev.drain.internal.library.stream;

import dev.drain.internal.adapter.Library;
import dev.drain.internal.adapter.NamedClass;
import dev.drain.internal.adapter.ReflectedMember;

/**
 * What the starter expects of Spring Cloud Stream.
 */
final class CloudStreamLibrary extends Library {

	static final String BINDER_LISTENER = "org.springframework.cloud.stream.binder.DefaultBinderFactory$Listener";

	static final NamedClass INPUT_BINDING_LIFECYCLE = new NamedClass(
			"org.springframework.cloud.stream.binding.InputBindingLifecycle");

	static final NamedClass LISTENER = new NamedClass(BINDER_LISTENER);

	static final ReflectedMember CUSTOMIZER = new ReflectedMember(
			"ListenerContainerCustomizer getContainerCustomizer()",
			"org.springframework.cloud.stream.binder.AbstractMessageChannelBinder");

	CloudStreamLibrary() {
		super("Spring Cloud Stream", INPUT_BINDING_LIFECYCLE);
		isIn("org.springframework.cloud.stream");
		isTestedWith("spring-cloud-stream", "5.1", "5.1");
	}

}
