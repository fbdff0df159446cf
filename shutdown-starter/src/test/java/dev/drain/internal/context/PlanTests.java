package dev.drain.internal.context;

import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

import org.junit.jupiter.api.Test;

import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.context.Lifecycle;

import dev.drain.DrainGroup;
import dev.drain.DrainTurn;
import dev.drain.Drainable;
import dev.drain.internal.engine.Engine;
import dev.drain.internal.engine.Member;
import dev.drain.internal.engine.Settings;
import dev.drain.internal.process.NullProcess;
import dev.drain.testing.Phase;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

/**
 * The order of a drain, read from its plan. No step is taken, and no thread runs.
 */
class PlanTests {

	private final DefaultListableBeanFactory graph = new DefaultListableBeanFactory();

	private final Map<DrainGroup, List<String>> named = new EnumMap<>(DrainGroup.class);

	private final Engine engine = Engine.create(new NullProcess(),
			new Settings(Duration.ofSeconds(30), Duration.ofSeconds(25), Duration.ZERO, Map.of(), null, this.named,
					List.of(), Set.of(), new Settings.Sources("", "", "")),
			Thread::getName);

	private final Given given = new Given(this.engine.settings(), new Dependencies(this.graph), new ArrayList<>(),
			new HashSet<>(), new LateBeans(List.of("dataSource"), List.of("registry")), false, new LinkedHashMap<>(),
			new ArrayList<>(List.of("registry", "dataSource")));

	@Test
	void workIsAwaitedBeforeTheBeansThatUseItsExecutorStop() {
		springsExecutor("executor");
		lifecycle("mailer", 0, "executor");
		assertThat(steps(this.given)).containsSubsequence("look", "stop mailer", "drain executor",
				"reconsider executor", "settle", "enter STORES");
	}

	@Test
	void whatAListenerDependsOnRunsUntilTheWorkersHaveDrained() {
		member("listener", DrainTurn.WITH_INTAKE);
		lifecycle("client", Integer.MAX_VALUE);
		lifecycle("listener", Integer.MAX_VALUE, "client");
		assertThat(steps(this.given)).containsSubsequence("begin listener", "await group WORKERS", "stop client",
				"enter STORES");
	}

	@Test
	void intakeIsAwaitedBeforeABeanInAPhaseBelowTheServersStops() {
		member("listener", DrainTurn.WITH_INTAKE);
		lifecycle("router", Phases.WEB_SERVER_STOP - 1);
		assertThat(steps(this.given)).containsSequence("drain listener", "await stops", "stop router");
	}

	@Test
	void executorThatAStoreHoldsIsAwaitedInItsPhaseAndDestroyedAfterTheStore() {
		springsExecutor("executor");
		lifecycle("dataSource", 0, "executor");
		assertThat(steps(this.given)).containsSubsequence("drain executor", "enter STORES", "last look",
				"stop dataSource", "destroy dataSource", "destroy executor");
	}

	@Test
	void bufferAmongTheStoresDrainsAndIsDestroyedBeforeTheLastLook() {
		this.named.put(DrainGroup.STORES, List.of("buffer"));
		member("buffer", DrainTurn.WITH_GROUP);
		this.given.disposables().add("outbox");
		assertThat(steps(this.given)).containsSubsequence("destroy outbox", "await group STORES", "destroy buffer",
				"last look");
	}

	@Test
	void underAnOwnProcessorTheIntakeBeginsOnTheClosedEvent() {
		member("listener", DrainTurn.WITH_INTAKE);
		Given own = new Given(this.given.settings(), this.given.dependencies(), this.given.members(), Set.of(),
				this.given.late(), true, Map.of(), List.of());
		assertThat(new Plan(own).through(Plan.Part.OPENING)).last().hasToString("begin listener");
		assertThat(steps(own)).containsOnlyOnce("begin listener");
	}

	@Test
	void beanThatIsCreatedDuringTheDrainIsDestroyedInItsPlace() {
		Plan plan = new Plan(this.given);
		List<Step> taken = plan.through(Plan.Part.LOWER_PHASES);
		this.given.disposables().add("lazy");
		assertThat(plan.through(Plan.Part.DESTRUCTION)).startsWith(taken.toArray(Step[]::new))
			.map(Step::toString)
			.containsSubsequence("destroy lazy", "destroy dataSource");
	}

	private static List<String> steps(Beans beans) {
		return new Plan(beans).through(Plan.Part.DESTRUCTION).stream().map(Step::toString).toList();
	}

	private void springsExecutor(String name) {
		member(name, DrainTurn.AT_STOP);
		lifecycle(name, Integer.MAX_VALUE / 2);
		this.given.executors().add(name);
		this.given.disposables().add(name);
	}

	private void lifecycle(String name, int phase, String... dependsOn) {
		this.given.lifecycles().put(name, new Phase(phase, () -> fail("Planning stops nothing")));
		Stream.of(dependsOn).forEach((dependency) -> this.graph.registerDependentBean(dependency, name));
	}

	private void member(String name, DrainTurn turn) {
		this.engine.add(name, new Drainable() {
			@Override
			public void drain(Duration timeLeft) {
				fail("Planning drains nothing");
			}

			@Override
			public DrainTurn drainTurn() {
				return turn;
			}
		});
		this.given.members().clear();
		this.given.members().addAll(this.engine.progress().members());
	}

	record Given(Settings settings, Dependencies dependencies, List<Member> members, Set<String> executors,
			LateBeans late, boolean haveOwnProcessor, Map<String, Lifecycle> lifecycles,
			List<String> disposables) implements Beans {

		@Override
		public List<String> registries() {
			return List.of();
		}

	}

}
