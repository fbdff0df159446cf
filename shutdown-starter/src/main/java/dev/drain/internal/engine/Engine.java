package dev.drain.internal.engine;

import java.util.function.Function;

import org.jspecify.annotations.Nullable;

import dev.drain.Drainable;
import dev.drain.internal.process.ManagedProcess;

/**
 * The parts that keep one application's drain to its time.
 *
 * @param process the process
 * @param progress the state of the drain
 * @param relay limits what runs on the closing thread
 * @param waits limits the waits for other threads
 */
public record Engine(ManagedProcess process, Progress progress, Relay relay, Waits waits) {

	public static Engine create(ManagedProcess process, Settings settings, Function<Thread, String> blame) {
		Progress progress = new Progress(process, settings);
		return new Engine(process, progress, new Relay(process, progress, blame), new Waits(process, progress));
	}

	/**
	 * Have something take part in the drain.
	 * @param beanName the bean that it is or stands for, if any
	 * @param drainable what takes part
	 */
	public void add(@Nullable String beanName, Drainable drainable) {
		this.progress.add(new Member(beanName, drainable, this.progress, this.process));
	}

	public Callers callers() {
		return (thread) -> thread != null && (this.relay.isClosingThread(thread) || this.process.isInsideExit(thread));
	}

	public Settings settings() {
		return this.progress.settings();
	}

}
