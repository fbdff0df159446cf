package dev.drain.internal.policy;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

import dev.drain.ProcessWrapper;

/**
 * Works out what the process is waiting for, at any moment and without blocking.
 */
public final class Suspects {

	private final ProcessWrapper process;

	private final Progress progress;

	private final Relay relay;

	private final Waits waits;

	private final Supplier<Application> application;

	Suspects(ProcessWrapper process, Progress progress, Relay relay, Waits waits, Supplier<Application> application) {
		this.process = process;
		this.progress = progress;
		this.relay = relay;
		this.waits = waits;
		this.application = application;
	}

	/**
	 * Return what is awaited.
	 * @return the things, none before a drain
	 */
	public List<Awaited> list() {
		List<Awaited> awaited = new ArrayList<>(this.waits.awaited());
		Optional.ofNullable(this.relay.awaited()).ifPresent(awaited::add);
		startUp().ifPresent(awaited::add);
		if (awaited.isEmpty() && this.progress.group() == null && this.process.isExiting()) {
			for (Thread hook : this.process.runningHooks()) {
				awaited.add(Awaited.callback(hook.getName(), null, "holds up the JVM's exit", hook));
			}
		}
		return awaited;
	}

	Optional<Awaited> startUp() {
		Application application = this.application.get();
		return Optional.ofNullable(application.startingThread())
			.map((thread) -> Awaited.callback(application.blame(thread), null, "is still starting", thread));
	}

}
