package dev.drain.internal.workers;

import java.time.Duration;
import java.util.function.Supplier;

import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ConfigurableApplicationContext;

import dev.drain.ProcessWrapper;
import dev.drain.internal.policy.Callers;
import dev.drain.internal.policy.Progress;

/**
 * What adapters need of a drain. Each is looked up when it is first used, since adapters
 * are older than the beans that supply them.
 *
 * @param context the application's context
 * @param processSupplier the process
 * @param progressSupplier the drain
 * @param callers the threads that called {@code close()} or {@code System.exit}
 * @param startingThread the thread that starts the application
 */
public record Workplace(ConfigurableApplicationContext context, Supplier<ProcessWrapper> processSupplier,
		Supplier<Progress> progressSupplier, Callers callers, Thread startingThread) {

	/**
	 * For a library's own wait, which would cut work short in silence. The drain's limit
	 * takes its place.
	 */
	static final Duration NO_LIMIT = Duration.ofDays(1);

	boolean isStartingThread() {
		return Thread.currentThread() == this.startingThread;
	}

	ProcessWrapper process() {
		return this.processSupplier.get();
	}

	Progress progress() {
		return this.progressSupplier.get();
	}

	/**
	 * Whether the user has set a property, so that it stands.
	 */
	boolean isSet(String property) {
		return Binder.get(this.context.getEnvironment()).bind(property, String.class).isBound();
	}

}
