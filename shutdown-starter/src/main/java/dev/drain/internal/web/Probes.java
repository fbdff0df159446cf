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
	static boolean include(String path, @Nullable Object handler, int status, @Nullable String userAgent) {
		return status == HttpStatus.SERVICE_UNAVAILABLE.value() || path.contains("/actuator/") || isActuators(handler)
				|| (userAgent != null && CHECKERS.matcher(userAgent).lookingAt());
	}

	// Actuator's paths can be anything. The usual one counts too, since the handler is
	// not known behind WebFlux's base path, or if Spring Security refuses the request.
	private static boolean isActuators(@Nullable Object handler) {
		String type = (handler instanceof HandlerMethod method) ? method.getBeanType().getName() : "";
		return type.startsWith("org.springframework.boot.") && type.contains(".actuate.");
	}

}
