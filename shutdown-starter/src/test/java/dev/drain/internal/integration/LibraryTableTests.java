package dev.drain.internal.integration;

import java.lang.reflect.Member;
import java.time.Duration;
import java.util.List;
import java.util.Map;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

import org.springframework.context.SmartLifecycle;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.test.util.ReflectionTestUtils;

import dev.drain.DrainAdapter;
import dev.drain.DrainGroup;
import dev.drain.internal.support.Poll;
import dev.drain.internal.support.Stacks;
import dev.drain.testing.Fixtures;
import dev.drain.testing.NulledApp;
import dev.drain.testing.Phase;

import static dev.drain.internal.integration.LibraryRow.afterTheRequests;
import static dev.drain.internal.integration.LibraryRow.afterTheWorkers;
import static dev.drain.internal.integration.LibraryRow.amongTheStores;
import static dev.drain.internal.integration.LibraryRow.atTheSignal;
import static dev.drain.internal.integration.LibraryRow.withTheIntake;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * What the columns of a row mean, on stand-ins for a library's beans.
 */
class LibraryTableTests {

	private static final String RUNNER = Runner.class.getName();

	private static final String CONTAINER = Phase.class.getName();

	private final NulledApp app = new NulledApp();

	@AfterEach
	void close() {
		this.app.close();
	}

	@Test
	void jobRunnerIsStoppedOnceAtTheSignal() {
		withRunner(atTheSignal(RUNNER).stopBy("pause()"));
		assertThat(stop()).containsExactly("paused", "web", "workers");
	}

	@Test
	void groupThatTheUserHasChosenWins() {
		withRunner(atTheSignal(RUNNER).stopBy("pause()")).properties("drain.groups.stores.beans=runner");
		assertThat(stop()).containsExactly("web", "workers", "paused", "closed");
	}

	@Test
	void ignoredBeanIsLeftToSpring() {
		withRunner(atTheSignal(RUNNER).stopBy("pause()")).properties("drain.ignore=runner");
		assertThat(stop()).containsExactly("web", "workers");
	}

	@Test
	void containerStopsWithTheIntake() {
		withContainer(withTheIntake(CONTAINER), 0);
		assertThat(stop()).containsExactly("stopped", "web", "workers");
	}

	@Test
	void beanThatRequestsMayNeedStopsOnceTheyAreDone() {
		withContainer(afterTheRequests(CONTAINER), 0);
		assertThat(stop()).containsExactly("web", "stopped", "workers");
	}

	@Test
	void phaseThatTheUserHasLoweredWins() {
		withContainer(withTheIntake(CONTAINER).defaultPhase(1), 0);
		assertThat(stop()).containsExactly("web", "workers", "stopped");
	}

	@Test
	void storeStopsAfterTheDestroyCallbacks() {
		withContainer(amongTheStores(CONTAINER), SmartLifecycle.DEFAULT_PHASE).disposable("service",
				this.app.note("destroyed"));
		assertThat(stop()).containsExactly("web", "workers", "destroyed", "stopped");
	}

	@Test
	void beanThatTasksCallIsPreparedAfterTheRequestsAndStoppedAfterTheWorkers() {
		withContainer(afterTheWorkers(CONTAINER).preparedBy((bean, support) -> this.app.record("prepared")),
				SmartLifecycle.DEFAULT_PHASE)
			.disposable("service", this.app.note("destroyed"));
		assertThat(stop()).containsExactly("web", "prepared", "workers", "stopped", "destroyed");
	}

	@Test
	void preparedBeanThatTheUserHasNamedIsAlsoStoppedInThatGroup() {
		withContainer(afterTheWorkers(CONTAINER).preparedBy((bean, support) -> this.app.record("prepared")), 0)
			.properties("drain.groups.stores.beans=container");
		assertThat(stop()).containsExactly("web", "workers", "prepared", "stopped");
	}

	@Test
	void containerThatTheUserHasNamedStopsInThatGroup() {
		withContainer(amongTheStores(CONTAINER), 0).properties("drain.groups.web.beans=container");
		assertThat(stop()).containsExactly("stopped", "web", "workers");
	}

	@Test
	void threadInsideTheFrameIsAwaited() {
		// A daemon thread from start-up is otherwise left running
		withRunner(atTheSignal(RUNNER).handlesIn(RUNNER + ".handle")).atStartUp(() -> {
			Fixtures.daemon("handler", this.app.context.getBean(Runner.class)::handle);
			Poll.whileTrue(() -> Stacks.threadsInside(RUNNER + ".handle").isEmpty());
		});
		assertThat(stop()).containsExactly("web", "workers", "handled");
	}

	@Test
	void frameThatIsGoneIsReportedAtStartUp() {
		withRunner(atTheSignal(RUNNER).handlesIn(RUNNER + ".renamed"));
		assertThat(this.app.start().log().get(0)).startsWith("Not watched in a drain").contains(RUNNER + ".renamed");
	}

	@Test
	void memberThatIsGoneIsReportedAtStartUpThoughNothingLeadsToItYet() {
		withRunner(atTheSignal(RUNNER).busyWhile("children.renamed()", "true"));
		assertThat(this.app.start().log().get(0)).startsWith("Not watched in a drain").contains(RUNNER + ".renamed()");
	}

	@Test
	void memberThatAPreparationMissesIsReportedAtStartUp() {
		withRunner(atTheSignal(RUNNER).preparedBy(new AxonPreparation()));
		assertThat(this.app.start().log().get(0)).startsWith("Not watched in a drain").contains("getObject()");
	}

	@Test
	void nativeImageIsToldOfEveryMemberThatARowNames() {
		LibraryTable table = table(atTheSignal(RUNNER).stopBy("children.pause()").handlesIn(RUNNER + ".shutdown"));
		assertThat(table.reflectedMembers().map(Member::getName)).containsExactly("children", "pause", "shutdown");
	}

	@Test
	void defaultAppliesOnlyIfTheLibraryIsPresentAndTheUserHasNotSetIt() {
		StandardEnvironment environment = new StandardEnvironment();
		environment.getPropertySources().addLast(new MapPropertySource("user", Map.of("runner.max-wait", "1")));
		table(atTheSignal(RUNNER).defaultProperty("runner.maxWait", "2").defaultProperty("runner.keepOpen", "true"),
				atTheSignal("com.example.Absent").defaultProperty("absent.keepOpen", "true"))
			.addDefaultsTo(environment);
		assertThat(environment.getProperty("runner.keepOpen")).isEqualTo("true");
		assertThat(environment.getProperty("runner.maxWait")).isNull();
		assertThat(environment.getProperty("absent.keepOpen")).isNull();
	}

	private NulledApp withRunner(LibraryRow row) {
		return with(row).bean("runner", new Runner(this.app, Map.of()));
	}

	private NulledApp withContainer(LibraryRow row, int phase) {
		return with(row).bean("container", new Phase(phase, this.app.note("stopped")));
	}

	private NulledApp with(LibraryRow row) {
		this.app.context.registerBean("table", DrainAdapter.class, () -> table(row)
			.adapter(ReflectionTestUtils.invokeMethod(this.app.context.getBean("drainRuntime"), "adapterSupport")));
		return this.app.drainable("web", DrainGroup.WEB, () -> work("web"))
			.drainable("workers", DrainGroup.WORKERS, () -> work("workers"));
	}

	private void work(String name) {
		this.app.pass(Duration.ofMillis(200));
		this.app.record(name);
	}

	private LibraryTable table(LibraryRow... rows) {
		return new LibraryTable(List.of(rows), getClass().getClassLoader());
	}

	private List<String> stop() {
		this.app.start().sigterm();
		// A row waits in real time, which the nulled clock must not outrun
		while (!this.app.summary().contains("Exit ")) {
			Fixtures.work(5);
			this.app.advance(5);
		}
		assertThat(this.app.summary()).endsWith("Exit 0");
		return this.app.events();
	}

	record Runner(NulledApp app, Map<String, Runner> children) {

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
