package dev.drain.internal.web;

import java.util.regex.Pattern;

import org.jspecify.annotations.Nullable;

import org.springframework.http.HttpStatus;
import org.springframework.web.method.HandlerMethod;

/**
 * Tells health probes and scrapes from the traffic that a load balancer sends. Probes go
 * on arriving after the balancer has taken an instance out.
 */
final class Probes {

	private static final Pattern CHECKERS = Pattern
		.compile("kube-probe|ELB-HealthChecker|GoogleHC|Envoy/HC|Consul Health Check|Prometheus");

	private Probes() {
	}

	/**
	 * Return whether a request was a probe.
	 * @param handler Spring's handler for it, if any
	 * @param status its answer's status. A readiness check of the application's own says
	 * 503 by now
	 */
	static boolean include(@Nullable Object handler, int status, @Nullable String userAgent) {
		return status == HttpStatus.SERVICE_UNAVAILABLE.value() || isActuators(handler)
				|| (userAgent != null && CHECKERS.matcher(userAgent).lookingAt());
	}

	// By the handler, since Actuator's paths can be anything
	private static boolean isActuators(@Nullable Object handler) {
		String type = (handler instanceof HandlerMethod method) ? method.getBeanType().getName() : "";
		return type.startsWith("org.springframework.boot.") && type.contains(".actuate.");
	}

}
