package dev.drain.autoconfigure;

import java.time.Duration;
import java.util.List;

import org.springframework.boot.cloud.CloudPlatform;
import org.springframework.core.env.Environment;

/**
 * Where the application runs, as far as that decides the time from the signal to SIGKILL.
 *
 * @param name what its users call it
 * @param limit that time, or its default
 * @param certain whether it is fixed or visible, so that nobody can have raised it unseen
 */
record Platform(String name, Duration limit, boolean certain) {

	static final Platform UNKNOWN = new Platform("", Duration.ofSeconds(30), false);

	static final Platform KUBERNETES = new Platform("Kubernetes", Duration.ofSeconds(30), false);

	static final Platform HEROKU = new Platform("Heroku", Duration.ofSeconds(30), true);

	static final Platform DOCKER = new Platform("Docker", Duration.ofSeconds(10), false);

	private static final List<String> CLOUD_RUN = List.of("K_SERVICE", "CLOUD_RUN_JOB", "CLOUD_RUN_WORKER_POOL");

	/**
	 * Detect the platform.
	 * @param inAContainer whether the JVM is the main process of a container
	 */
	static Platform of(Environment environment, boolean inAContainer) {
		// First, since Knative and others run on it. Spring Boot would take any pair of
		// X_SERVICE_HOST and X_SERVICE_PORT for its sign.
		if (CloudPlatform.KUBERNETES.isEnforced(environment) || (environment.containsProperty("KUBERNETES_SERVICE_HOST")
				&& !environment.containsProperty("spring.main.cloud-platform"))) {
			return KUBERNETES;
		}
		if (CLOUD_RUN.stream().anyMatch(environment::containsProperty)) {
			return new Platform("Cloud Run", Duration.ofSeconds(10), true);
		}
		if (CloudPlatform.HEROKU.isActive(environment)) {
			return HEROKU;
		}
		if (CloudPlatform.AZURE_APP_SERVICE.isActive(environment)) {
			int seconds = seconds(environment, "WEBSITES_CONTAINER_STOP_TIME_LIMIT");
			return new Platform("Azure App Service", Duration.ofSeconds((seconds > 0) ? Math.min(seconds, 120) : 5),
					true);
		}
		if (environment.containsProperty("RAILWAY_DEPLOYMENT_ID")) {
			// The default is 0, but the service's settings and railway.json can raise it
			// too. A timeout of 0 would then cut work that has the time to finish.
			int seconds = seconds(environment, "RAILWAY_DEPLOYMENT_DRAINING_SECONDS");
			return new Platform("Railway", Duration.ofSeconds(seconds), seconds > 0);
		}
		if (CloudPlatform.CLOUD_FOUNDRY.isActive(environment)) {
			return new Platform("Cloud Foundry", Duration.ofSeconds(10), false);
		}
		if (CloudPlatform.NOMAD.isActive(environment)) {
			return new Platform("Nomad", Duration.ofSeconds(5), false);
		}
		if (environment.containsProperty("FLY_APP_NAME")) {
			return new Platform("Fly.io", Duration.ofSeconds(5), false);
		}
		if (environment.getProperty("AWS_EXECUTION_ENV", "").startsWith("AWS_ECS")
				|| environment.containsProperty("ECS_CONTAINER_METADATA_URI_V4")) {
			return new Platform("Amazon ECS", Duration.ofSeconds(30), false);
		}
		return (inAContainer && !environment.containsProperty("KUBERNETES_SERVICE_HOST")) ? DOCKER : UNKNOWN;
	}

	/**
	 * Return a variable's value, or 0 if it is not a positive number.
	 */
	private static int seconds(Environment environment, String variable) {
		String value = environment.getProperty(variable, "").strip();
		return value.matches("[1-9]\\d{0,8}") ? Integer.parseInt(value) : 0;
	}

	/**
	 * Return the grace period to go by. To guess short would cut work that has the time.
	 */
	Duration assumedGracePeriod() {
		return this.certain ? this.limit : UNKNOWN.limit;
	}

	/**
	 * Return whether its default limit is shorter than the assumed one. Under a limit of
	 * zero, a process that is still alive has been given more.
	 */
	boolean hasShortDefaultLimit() {
		return !this.limit.isZero() && this.limit.compareTo(assumedGracePeriod()) < 0;
	}

}
