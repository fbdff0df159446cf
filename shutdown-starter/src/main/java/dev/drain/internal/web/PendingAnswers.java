package dev.drain.internal.web;

import java.time.Duration;
import java.time.Instant;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;

import dev.drain.DrainGroup;
import dev.drain.internal.engine.Members;
import dev.drain.internal.engine.Settings;

/**
 * The rule by which subscriptions and WebSockets end: after the requests, and after the
 * tasks that may answer on them. Tasks get half of the time that the requests leave,
 * since a task may feed a connection for as long as that is open.
 */
final class PendingAnswers {

	private final Requests requests;

	private final Supplier<Settings> settings;

	private final Members members;

	private @Nullable Instant requestsEnded;

	PendingAnswers(Requests requests, Supplier<Settings> settings, Members members) {
		this.requests = requests;
		this.settings = settings;
		this.members = members;
	}

	Source find(ConnectionDeadlines deadlines, Instant now) {
		if (!now.isBefore(deadlines.lastCall())) {
			return Source.NONE;
		}
		if (!this.settings.get().ignores(Requests.NAME) && this.requests.awaits(TrackedRequest::isAnswer)) {
			this.requestsEnded = null;
			return Source.REQUESTS;
		}
		if (this.requestsEnded == null) {
			this.requestsEnded = now;
		}
		Duration forTasks = Duration.between(this.requestsEnded, deadlines.lastCall()).dividedBy(2);
		return (now.isBefore(this.requestsEnded.plus(forTasks)) && hasTasks()) ? Source.TASKS : Source.NONE;
	}

	boolean hasTasks() {
		return this.members.awaited()
			.stream()
			.anyMatch((member) -> member.group() == DrainGroup.WORKERS && member.isWorking());
	}

	/**
	 * What an answer may still come from.
	 */
	enum Source {

		REQUESTS, TASKS, NONE

	}

}
