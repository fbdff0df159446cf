package dev.drain.internal.library.camel;

import dev.drain.internal.adapter.Library;
import dev.drain.internal.adapter.NamedClass;

/**
 * What the starter expects of Camel.
 */
final class CamelLibrary extends Library {

	static final String THROTTLING = "org.apache.camel.throttling";

	static final NamedClass CAMEL_CONTEXT = new NamedClass("org.apache.camel.CamelContext");

	static final NamedClass THROTTLING_POLICY = new NamedClass(THROTTLING + ".ThrottlingInflightRoutePolicy")
		.onlyWith("org.apache.camel.support.DefaultConsumer");

	CamelLibrary() {
		super("Camel", CAMEL_CONTEXT);
		isIn("org.apache.camel");
		isTestedWith("camel-api", "4.22", "4.22");
	}

}
