package dev.drain.benchmark;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

import org.springframework.boot.availability.AvailabilityChangeEvent;
import org.springframework.context.annotation.Bean;
import org.springframework.context.event.EventListener;
import org.springframework.core.env.Environment;
import org.springframework.core.task.VirtualThreadTaskExecutor;

import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Ledger;
import dev.drain.testing.Pool;
import dev.drain.threads.Dispatch;
import dev.drain.threads.Way;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * What the scans at the threads cost, beside many threads that wait for work.
 */
@Isolated
@Execution(ExecutionMode.SAME_THREAD)
@Timeout(value = 1, unit = TimeUnit.HOURS)
class ScanBenchmark {

	static IntStream counts() {
		return ForkedApp.hasVirtualThreads() ? IntStream.of(1_000, 10_000, 50_000) : IntStream.of(100, 1_000);
	}

	@ParameterizedTest
	@MethodSource("counts")
	void idle(int threads) throws Exception {
		Comparison.run("Signal to exit, " + threads + " waiting threads", "ms", 5, (enabled) -> {
			try (ForkedApp app = start(threads, enabled, "millis=0")) {
				return Comparison.signalToExit(app);
			}
		});
	}

	/**
	 * The worst case: only a scan can tell when this work has ended. Nothing else runs,
	 * so the processor time of the whole JVM is an upper bound.
	 */
	@ParameterizedTest
	@MethodSource("counts")
	void shareOfALongDrain(int threads) throws Exception {
		List<Double> shares = new ArrayList<>();
		List<Double> times = new ArrayList<>();
		while (shares.size() < 3) {
			try (ForkedApp app = start(threads, "millis=15000")) {
				app.open(Ledger.ARRIVAL).awaitEvent("arrived");
				times.add(Comparison.signalToExit(app));
				assertThat(app.events()).contains("finished call");
				shares.add(1_000 * Double.parseDouble(app.events().get(app.events().size() - 1))
						/ times.get(times.size() - 1));
			}
		}
		System.out.println("| 15 s of work, " + threads + " waiting threads | " + Comparison.spread(times, "ms") + " | "
				+ Comparison.spread(shares, "ms of processor time a second") + " |");
	}

	private static ForkedApp start(int threads, String... properties) throws Exception {
		ForkedApp app = ForkedApp.of(Waiting.class, Way.ASYNC_FALLBACK.source)
			.jvmOptions("-Ddeaf=" + (properties.length > 1))
			.properties("threads=" + threads)
			.properties(properties)
			.start();
		// Let the start-up scan and the compiler's threads finish
		Fixtures.work(2_000 + threads / 10);
		return app;
	}

	static class Waiting {

		private final BlockingQueue<String> queue = new LinkedBlockingQueue<>();

		private Duration before;

		Waiting(Dispatch dispatch, Environment environment) {
			boolean virtual = environment.getRequiredProperty("spring.threads.virtual.enabled", Boolean.class);
			ThreadFactory factory = virtual ? new VirtualThreadTaskExecutor().getVirtualThreadFactory() : Thread::new;
			for (int i = 0; i < environment.getRequiredProperty("threads", Integer.class); i++) {
				factory.newThread(new FutureTask<>(() -> this.queue.take())).start();
			}
			Ledger.onArrival(() -> {
				// A heartbeat, so that no dump of the virtual threads can be saved
				Executors.newScheduledThreadPool(1, factory)
					.scheduleAtFixedRate(Thread::onSpinWait, 0, 100, TimeUnit.MILLISECONDS);
				dispatch.run(Ledger.job("call", environment.getRequiredProperty("millis", Long.class)));
			});
		}

		@EventListener(AvailabilityChangeEvent.class)
		void noteProcessorTime() {
			this.before = processorTime();
		}

		@Bean
		Pool pool() {
			return new Pool(() -> Fixtures.event(String.valueOf(processorTime().minus(this.before).toMillis())));
		}

		private static Duration processorTime() {
			return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
		}

	}

}
