package dev.drain.internal.observe;

import dev.drain.internal.adapter.Library;
import dev.drain.internal.adapter.ReflectedMember;

/**
 * What the starter expects of Spring Boot's support for the Pushgateway.
 */
public final class PushgatewayInternals extends Library {

	static final ReflectedMember OPERATION = new ReflectedMember("ShutdownOperation shutdownOperation",
			"org.springframework.boot.micrometer.metrics.export.prometheus.PrometheusPushGatewayManager",
			"org.springframework.boot.actuate.metrics.export.prometheus.PrometheusPushGatewayManager");

	static final ReflectedMember POST = new ReflectedMember("void post()",
			"org.springframework.boot.micrometer.metrics.export.prometheus.PrometheusPushGatewayManager",
			"org.springframework.boot.actuate.metrics.export.prometheus.PrometheusPushGatewayManager");

	public PushgatewayInternals() {
		super("The Pushgateway's manager");
	}

}
