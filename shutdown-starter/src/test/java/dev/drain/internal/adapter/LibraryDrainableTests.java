package dev.drain.internal.adapter;

import java.time.Duration;
import java.util.List;
import java.util.function.Function;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

import org.springframework.context.SmartLifecycle;

import dev.drain.DrainAdapter;
import dev.drain.DrainGroup;
import dev.drain.internal.adapter.LibraryDrainable.Moment;
import dev.drain.internal.support.Poll;
import dev.drain.testing.Fixtures;
import dev.drain.testing.NulledApp;
import dev.drain.testing.Phase;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * When a library is stopped and what is awaited, on stand-ins for a library's beans.
 */
class LibraryDrainableTests {

	private static final Frame HANDLER = new Frame(Runner.class.getName(), "handle");

	private final NulledApp app = new NulledApp();

	@AfterEach
	void close() {
		this.app.close();
	}

	@Test
	void jobRunnerIsStoppedOnceAtTheSignal() {
		withRunner();
		assertThat(stop()).containsExactly("paused", "web", "workers");
	}

	@Test
	void groupThatTheUserHasChosenWins() {
		withRunner().properties("drain.groups.stores.beans=runner");
		assertThat(stop()).containsExactly("web", "workers", "paused", "closed");
	}

	@Test
	void ignoredBeanIsLeftToSpring() {
		withRunner().properties("drain.ignore=runner");
		assertThat(stop()).containsExactly("web", "workers");
	}

	@Test
	void containerStopsWithTheIntake() {
		withContainer(Moment.WITH_THE_INTAKE, 0);
		assertThat(stop()).containsExactly("stopped", "web", "workers");
	}

	@Test
	void beanThatRequestsMayNeedStopsOnceTheyAreDone() {
		withContainer(Moment.AFTER_THE_REQUESTS, 0);
		assertThat(stop()).containsExactly("web", "stopped", "workers");
	}

	@Test
	void phaseThatTheUserHasLoweredWins() {
		withContainer(Moment.WITH_THE_INTAKE, -1);
		assertThat(stop()).containsExactly("web", "workers", "stopped");
	}

	@Test
	void storeStopsAfterTheDestroyCallbacks() {
		withContainer(Moment.AMONG_THE_STORES, SmartLifecycle.DEFAULT_PHASE).disposable("service",
				this.app.note("destroyed"));
		assertThat(stop()).containsExactly("web", "workers", "destroyed", "stopped");
	}

	@Test
	void beanThatTasksCallIsPreparedAfterTheRequestsAndStoppedAfterTheWorkers() {
		withContainer(Moment.AFTER_THE_WORKERS, SmartLifecycle.DEFAULT_PHASE).disposable("service",
				this.app.note("destroyed"));
		assertThat(stop()).containsExactly("web", "prepared", "workers", "stopped", "destroyed");
	}

	@Test
	void preparedBeanThatTheUserHasNamedIsAlsoStoppedInThatGroup() {
		withContainer(Moment.AFTER_THE_WORKERS, 0).properties("drain.groups.stores.beans=container");
		assertThat(stop()).containsExactly("web", "workers", "prepared", "stopped");
	}

	@Test
	void containerThatTheUserHasNamedStopsInThatGroup() {
		withContainer(Moment.AMONG_THE_STORES, 0).properties("drain.groups.web.beans=container");
		assertThat(stop()).containsExactly("stopped", "web", "workers");
	}

	@Test
	void threadInsideTheFrameIsAwaited() {
		// A daemon thread from start-up is otherwise left running
		withRunner().atStartUp(() -> {
			Fixtures.daemon("handler", this.app.context.getBean(Runner.class)::handle);
			Poll.whileTrue(() -> HANDLER.threads().isEmpty());
		});
		assertThat(stop()).containsExactly("paused", "web", "workers", "handled");
	}

	private NulledApp withRunner() {
		return with((support) -> (name, bean) -> !(bean instanceof Runner runner) ? null
				: new LibraryDrainable(name, bean, Moment.AT_THE_SIGNAL, HANDLER, support) {

					@Override
					protected void stop() {
						runner.pause();
					}

				})
			.bean("runner", new Runner(this.app));
	}

	private NulledApp withContainer(Moment moment, int phase) {
		return with((support) -> (name, bean) -> !(bean instanceof Phase) ? null
				: new LibraryDrainable(name, bean, moment, 0, null, support) {

					@Override
					protected void stop() throws Exception {
						if (moment == Moment.AFTER_THE_WORKERS) {
							LibraryDrainableTests.this.app.record("prepared");
						}
						super.stop();
					}

				})
			.bean("container", new Phase(phase, this.app.note("stopped")));
	}

	private NulledApp with(Function<AdapterSupport, DrainAdapter> adapter) {
		this.app.context.registerBean("adapter", DrainAdapter.class,
				() -> adapter.apply(this.app.context.getBean(AdapterSupport.class)));
		return this.app.drainable("web", DrainGroup.WEB, () -> work("web"))
			.drainable("workers", DrainGroup.WORKERS, () -> work("workers"));
	}

	private void work(String name) {
		this.app.pass(Duration.ofMillis(200));
		this.app.record(name);
	}

	private List<String> stop() {
		this.app.start().sigterm();
		// The adapter waits in real time, which the nulled clock must not outrun
		while (!this.app.summary().contains("Exit ")) {
			Fixtures.work(5);
			this.app.advance(5);
		}
		assertThat(this.app.summary()).endsWith("Exit 0");
		return this.app.events();
	}

	record Runner(NulledApp app) {

		void pause() {
			this.app.record("paused");
		}

		void handle() {
			while (!this.app.events().contains("workers")) {
				Fixtures.work(5);
			}
			Fixtures.work(500);
			this.app.record("handled");
		}

		public void shutdown() {
			this.app.record("closed");
		}

	}

}
