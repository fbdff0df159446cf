package dev.drain.internal.process;

import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

import org.jspecify.annotations.Nullable;
import sun.misc.SignalHandler;

import dev.drain.ProcessWrapper.Signal;

/**
 * Takes over the signals that the JVM would answer with an exit.
 */
final class SignalHandlers {

	private final Map<Signal, Handler> installed = new EnumMap<>(Signal.class);

	synchronized void install(Consumer<Signal> listener) {
		for (Signal signal : Signal.values()) {
			try {
				Handler handler = new Handler(signal, listener);
				if (handler.install()) {
					this.installed.put(signal, handler);
				}
			}
			catch (IllegalArgumentException | NoClassDefFoundError ex) {
				// -Xrs, or a runtime image without jdk.unsupported. The start-up line
				// says so.
			}
		}
	}

	static boolean raise(Signal signal) {
		sun.misc.Signal jvmSignal = jvmSignalOf(signal);
		try {
			SignalHandler current = sun.misc.Signal.handle(jvmSignal, (received) -> {
			});
			sun.misc.Signal.handle(jvmSignal, current);
			if (current instanceof Handler) {
				sun.misc.Signal.raise(jvmSignal);
			}
			return current instanceof Handler;
		}
		catch (IllegalArgumentException ex) {
			// -Xrs
			return false;
		}
	}

	private static sun.misc.Signal jvmSignalOf(Signal signal) {
		return new sun.misc.Signal(signal.name().substring("SIG".length()));
	}

	synchronized Set<Signal> handled() {
		return Set.copyOf(this.installed.keySet());
	}

	synchronized void uninstall() {
		for (Handler handler : this.installed.values()) {
			handler.uninstall();
		}
		this.installed.clear();
	}

	private static final class Handler implements SignalHandler {

		private final Signal signal;

		private final sun.misc.Signal jvmSignal;

		private volatile @Nullable Consumer<Signal> listener;

		private volatile SignalHandler previous = SIG_DFL;

		Handler(Signal signal, Consumer<Signal> listener) {
			this.signal = signal;
			this.jvmSignal = jvmSignalOf(signal);
			this.listener = listener;
		}

		boolean install() {
			// A handler can be read only by replacing it
			this.previous = sun.misc.Signal.handle(this.jvmSignal, this);
			if (this.previous instanceof Handler stale) {
				this.previous = stale.previous;
			}
			boolean wasJvmDefault = this.previous.toString().startsWith("java.lang.Terminator");
			if (!wasJvmDefault) {
				uninstall();
			}
			return wasJvmDefault;
		}

		void uninstall() {
			this.listener = null;
			SignalHandler current = sun.misc.Signal.handle(this.jvmSignal, this.previous);
			if (current != this) {
				sun.misc.Signal.handle(this.jvmSignal, current);
			}
		}

		@Override
		public void handle(sun.misc.Signal received) {
			Consumer<Signal> listener = this.listener;
			if (listener == null) {
				// A library that came later still chains to this handler
				this.previous.handle(received);
				return;
			}
			try {
				listener.accept(this.signal);
			}
			catch (Throwable ex) {
				// Most likely a full heap, and the JVM's own handler needs less of it
				this.previous.handle(received);
			}
		}

	}

}
