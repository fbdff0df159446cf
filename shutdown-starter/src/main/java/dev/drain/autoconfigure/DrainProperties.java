package dev.drain.autoconfigure;

import java.time.Duration;
import java.util.List;

import org.jspecify.annotations.Nullable;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.NestedConfigurationProperty;
import org.springframework.boot.context.properties.bind.DefaultValue;

import dev.drain.DrainGroup;

/**
 * The {@code drain.*} properties, as they were typed.
 *
 * @param enabled Whether to drain on shutdown. When false, Spring Boot behaves as it does
 * without the starter.
 * @param dryRun Whether to stop as plain Spring Boot does, and only log what a drain
 * would have done.
 * @param rehearse Time after which a service that is ready sends itself SIGTERM, so that
 * its exit code shows how a stop goes. Taken only from the command line or a system
 * property.
 * @param gracePeriod Time from the signal to SIGKILL, less any preStop hook. Defaults to
 * 30s, or to the limit of Cloud Run, Railway or Azure App Service.
 * @param timeout Deadline for the whole stop, at which the watchdog ends the process.
 * Defaults to the grace period less a fifth of it, and less 5s at most.
 * @param delay How long a web or gRPC service goes on serving after readiness has gone
 * down. Defaults to 0s, or on Kubernetes or with a service registry to a fifth of the
 * timeout, and 5s at most. That default goes on while requests still arrive, for half of
 * the timeout at most.
 * @param stallTimeout How long to go on waiting for threads that may never end while
 * their backlog is not shrinking. Defaults to a third of the timeout, and 8s at most.
 * @param groups Settings of single groups.
 * @param ignore Names of beans, starts of thread names, and classes in which tasks begin,
 * whose work is not awaited, such as an executor that runs an endless loop.
 * @param secondSignal What a second SIGTERM or SIGINT does. Defaults to halt, except for
 * a SIGTERM on Heroku.
 * @param terminationLog File to write the summary to. Defaults to /dev/termination-log
 * where that exists.
 * @param web Settings of the web server's drain.
 */
@ConfigurationProperties("drain")
public record DrainProperties(@DefaultValue("true") @Nullable Boolean enabled,
		@DefaultValue("false") @Nullable Boolean dryRun, @Nullable Duration rehearse, @Nullable Duration gracePeriod,
		@Nullable Duration timeout, @Nullable Duration delay, @Nullable Duration stallTimeout,
		@DefaultValue Groups groups, @DefaultValue List<String> ignore, @Nullable SecondSignal secondSignal,
		@Nullable String terminationLog, @DefaultValue Web web) {

	/**
	 * The groups.
	 *
	 * @param web Requests.
	 * @param workers Tasks and jobs.
	 * @param stores Destroy callbacks, pools and clients.
	 */
	public record Groups(@NestedConfigurationProperty @DefaultValue Group web,
			@NestedConfigurationProperty @DefaultValue Group workers,
			@NestedConfigurationProperty @DefaultValue Group stores) {

		Group get(DrainGroup group) {
			return switch (group) {
				case WEB -> this.web;
				case WORKERS -> this.workers;
				case STORES -> this.stores;
			};
		}

	}

	/**
	 * One group.
	 *
	 * @param timeout Cap on the time that this group may take. By default only the
	 * deadline limits it.
	 * @param beans Names of beans with a stop or destroy method, to stop in this group,
	 * in the order given.
	 */
	public record Group(@Nullable Duration timeout, @DefaultValue List<String> beans) {
	}

	/**
	 * The web server's drain.
	 *
	 * @param streams Event streams.
	 * @param subscriptions Path patterns, such as /events/**, whose event streams and
	 * long polls are safe to end.
	 */
	public record Web(@NestedConfigurationProperty @DefaultValue Streams streams,
			@DefaultValue List<String> subscriptions) {
	}

	/**
	 * Event streams.
	 *
	 * @param timeout How long into the web group the event streams that are still open
	 * are ended. 0s is at once. Defaults to just before the group runs out of time.
	 */
	public record Streams(@Nullable Duration timeout) {
	}

	/**
	 * What a second signal does.
	 */
	public enum SecondSignal {

		/**
		 * End the process at once, with exit code 1.
		 */
		HALT,

		/**
		 * Let the drain go on.
		 */
		IGNORE

	}

}
