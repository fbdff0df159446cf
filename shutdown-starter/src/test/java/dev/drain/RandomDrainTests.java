package dev.drain;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.statistics.Statistics;

import org.springframework.util.Assert;

import dev.drain.testing.NulledApp;
import dev.drain.testing.Phase;
import dev.drain.testing.Pool;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * What holds for every drain, over random beans, faults and signals.
 */
class RandomDrainTests {

	private static final long TIMEOUT = 10_000;

	private static final long RESERVE_BEGINS = 9_000;

	@Property(tries = 300, seed = "20261230")
	void everyDrainEndsOnceInTimeInOrderAndTruthfully(@ForAll("beans") List<Bean> beans,
			@ForAll("signals") List<Integer> laterSignals) {
		try (NulledApp app = new NulledApp()) {
			for (int i = 0; i < beans.size(); i++) {
				beans.get(i).addTo(app, "bean" + i);
			}
			app.properties("drain.timeout=" + TIMEOUT + "ms").start().sigterm();
			long now = 0;
			boolean halted = false;
			for (int signal : laterSignals.stream().sorted().toList()) {
				if (app.advance(signal - now).exits.codes().isEmpty()) {
					halted |= signal > 250;
					app.sigterm();
				}
				now = signal;
			}
			List<Integer> byTheDeadline = app.advance(TIMEOUT - now).exits.codes();
			assertThat(byTheDeadline).hasSize(1).isEqualTo(app.advance(100_000).exits.codes());

			List<String> events = app.events();
			assertThat(events).doesNotHaveDuplicates();
			assertThat(events.stream()
				.filter((event) -> event.endsWith(" began"))
				.map((event) -> kindOf(event, beans))
				.toList()).isSorted();
			long began = events.stream().filter((event) -> event.endsWith(" began")).count();
			boolean allFinished = events.stream().filter((event) -> event.endsWith(" ended")).count() == beans.size();
			boolean anyThrew = beans.stream().anyMatch((bean) -> bean.fault() == Fault.THROWS);
			int code = byTheDeadline.get(0);
			if (code == 0) {
				assertThat(allFinished && !anyThrew && !halted).isTrue();
			}
			if (!halted) {
				assertThat(began).as("steps taken, whatever hung").isEqualTo(beans.size());
			}
			if (!halted && !anyThrew && beans.stream().mapToLong(Bean::millis).sum() < RESERVE_BEGINS) {
				assertThat(code).isZero();
			}
			Statistics.collect(halted ? "halted" : code);
			Statistics.coverage((coverage) -> Stream.of("halted", 0, 1)
				.forEach((end) -> coverage.check(end).count((n) -> n >= 20)));
		}
	}

	private static Kind kindOf(String event, List<Bean> beans) {
		return beans.get(Integer.parseInt(event.replaceAll("\\D", ""))).kind();
	}

	@Provide
	Arbitrary<List<Bean>> beans() {
		Arbitrary<Fault> faults = Arbitraries
			.of(Fault.NONE, Fault.NONE, Fault.NONE, Fault.NONE, Fault.NONE, Fault.NONE, Fault.HANGS, Fault.THROWS)
			.withoutEdgeCases();
		return Combinators.combine(Arbitraries.of(Kind.class), Arbitraries.integers().between(0, 4_000), faults)
			.as(Bean::new)
			.list()
			.ofMaxSize(8);
	}

	@Provide
	Arbitrary<List<Integer>> signals() {
		return Arbitraries.oneOf(Arbitraries.integers().between(0, 300), Arbitraries.integers().between(0, 9_999))
			.list()
			.ofMaxSize(2);
	}

	/**
	 * In the order of a drain.
	 */
	enum Kind {

		WEB_LIFECYCLE, WEB_DRAINABLE, WORKERS_DRAINABLE, WORKERS_LIFECYCLE, STORES_LIFECYCLE, DISPOSABLE,
		STORES_DRAINABLE, POOL

	}

	enum Fault {

		NONE, HANGS, THROWS

	}

	record Bean(Kind kind, int duration, Fault fault) {

		long millis() {
			return (this.fault == Fault.HANGS) ? NulledApp.FOR_EVER.toMillis() : this.duration;
		}

		void addTo(NulledApp app, String name) {
			Runnable work = () -> {
				app.work(name, Duration.ofMillis(millis())).run();
				Assert.state(this.fault != Fault.THROWS, "broken");
			};
			switch (this.kind) {
				case WEB_LIFECYCLE -> app.bean(name, new Phase(Integer.MAX_VALUE, work));
				case WEB_DRAINABLE -> app.drainable(name, DrainGroup.WEB, work);
				case WORKERS_DRAINABLE -> app.drainable(name, DrainGroup.WORKERS, work);
				case WORKERS_LIFECYCLE -> app.bean(name, new Phase(1, work));
				case STORES_LIFECYCLE -> app.bean(name, new Phase(0, work));
				case DISPOSABLE -> app.disposable(name, work);
				case STORES_DRAINABLE -> app.drainable(name, DrainGroup.STORES, work);
				case POOL -> app.bean(name, new Pool(work));
			}
		}

	}

}
