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

	private static final List<String> CLOUD_RUN = List.of("K_SERVICE", "CLOUD_RUN_JOB", "CLOUD_RUN_WORKER_POOL");

	static Platform of(Environment environment) {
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
			String seconds = environment.getProperty("WEBSITES_CONTAINER_STOP_TIME_LIMIT", "").strip();
			return new Platform("Azure App Service",
					Duration.ofSeconds(seconds.matches("[1-9]\\d{0,8}") ? Math.min(Integer.parseInt(seconds), 120) : 5),
					true);
		}
		if (CloudPlatform.CLOUD_FOUNDRY.isActive(environment)) {
			return new Platform("Cloud Foundry", Duration.ofSeconds(10), false);
		}
		if (CloudPlatform.NOMAD.isActive(environment)) {
			return new Platform("Nomad", Duration.ofSeconds(5), false);
		}
		return environment.containsProperty("FLY_APP_NAME") ? new Platform("Fly.io", Duration.ofSeconds(5), false)
				: UNKNOWN;
	}

	/**
	 * Return the grace period to go by. To guess short would cut work that has the time.
	 */
	Duration assumedGracePeriod() {
		return this.certain ? this.limit : UNKNOWN.limit;
	}

}
