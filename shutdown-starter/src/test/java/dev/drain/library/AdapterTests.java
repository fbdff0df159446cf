package dev.drain.library;

import java.time.Duration;
import java.util.concurrent.Executors;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;

import dev.drain.DrainAdapter;
import dev.drain.DrainGroup;
import dev.drain.DrainTurn;
import dev.drain.Drainable;
import dev.drain.internal.adapter.ReflectedMember;
import dev.drain.testing.Fixtures;
import dev.drain.testing.NulledApp;
import dev.drain.testing.Phase;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * A third party's adapter gets all that the starter's own do.
 */
class AdapterTests {

	@AutoClose
	private final NulledApp app = new NulledApp();

	private final Conveyor conveyor = new Conveyor();

	@Test
	void adapterUsesThePublicApiAlone() {
		noClasses().should()
			.dependOnClassesThat()
			.resideInAnyPackage("dev.drain.internal..", "dev.drain.autoconfigure..")
			.check(new ClassFileImporter().importClasses(ConveyorAdapter.class, ConveyorAdapter.Parcels.class));
	}

	@Test
	void libraryStopsWithTheIntakeAndIsAwaitedWithTheWorkers() throws Exception {
		this.app.bean("adapter", new ConveyorAdapter()).bean("conveyor", this.conveyor);
		this.app.drainable("request", DrainGroup.WEB, this.app.work("request", 1)).start().sigterm();
		assertThat(this.conveyor.events).containsExactly("started, finishing true", "deregistered", "stopped");
		this.app.advance(5_000);
		this.conveyor.delivered.countDown();
		assertThat(this.app.exits.awaitCode(Fixtures.TIMEOUT)).isZero();
		assertThat(this.conveyor.events).containsOnlyOnce("stopped");
		assertThat(this.app.log()).contains("Still draining workers after 5s: parcels has a parcel on the belt");
		assertThat(this.app.log().get(0)).contains("workers (parcels)");
		assertThat(this.app.summary()).contains("workers 4s (1 parcel)");
	}

	@Test
	void libraryThatHangsIsNamedCountedAndToldToGiveUp() {
		MeterRegistry registry = new SimpleMeterRegistry();
		this.app.bean("registry", registry)
			.bean("adapter", new ConveyorAdapter())
			.bean("conveyor", this.conveyor)
			.start();
		assertThat(registry.get("drain.work.remaining").tag("resource", "parcels").gauge().value()).isOne();
		assertThat(this.app.sigterm().advance(60_000).exits.codes()).containsExactly(1);
		assertThat(this.conveyor.events).endsWith("given up, dropping true");
		assertThat(this.app.log())
			.contains("Gave up on parcels (workers) after 22.5s: it has a parcel on the belt. Speed the belt up. "
					+ "To wait longer, allow 60s on the platform and set drain.grace-period=60s");
		assertThat(registry.get("drain.work.abandoned").tag("resource", "parcels").counter().count()).isOne();
	}

	@Test
	void oneCallStopsALifecycleWithTheIntakeAndAwaitsItsCallback() {
		DrainAdapter adapter = (name, bean) -> (bean instanceof Phase poller) ? Drainable.stopping(poller) : null;
		this.app.bean("adapter", adapter).bean("poller", new Phase(0, this.app.work("poller", 3)));
		this.app.drainable("request", DrainGroup.WEB, this.app.work("request", 1))
			.disposable("outbox", this.app.note("outbox"));
		assertThat(this.app.start().sigterm().advance(60_000).millisAt("poller began")).isZero();
		assertThat(this.app.millisAt("outbox")).isEqualTo(3_000);
	}

	@Test
	void applicationsAdapterComesBeforeTheStartersOwn() {
		DrainAdapter adapter = (name, bean) -> name.equals("executor") ? (timeLeft) -> this.app.record("own") : null;
		this.app.bean("adapter", adapter).bean("executor", Executors.newCachedThreadPool()).start();
		assertThat(this.app.sigterm().events()).containsExactly("own");
	}

	@Test
	void beanThatIsKeptRunningStopsAfterTheWorkersWithWhatItDependsOn() {
		Drainable routes = new Drainable() {

			@Override
			public void drain(Duration timeLeft) {
			}

			@Override
			public DrainTurn drainTurn() {
				return DrainTurn.KEPT_RUNNING;
			}

		};
		this.app.bean("adapter", (DrainAdapter) (name, bean) -> name.equals("routes") ? routes : null)
			.bean("client", new Phase(Integer.MAX_VALUE, this.app.note("client")))
			.bean("routes", new Phase(Integer.MAX_VALUE, this.app.note("routes")), "client")
			.drainable("job", DrainGroup.WORKERS, this.app.work("job", 2))
			.disposable("outbox", this.app.note("outbox"));
		assertThat(this.app.start().sigterm().advance(60_000).events()).containsExactly("job began", "job ended",
				"routes", "client", "outbox");
	}

	@Test
	void beanIsLeftToSpringAndNotVouchedForIfItsAdapterDoesNotLinkAtTheStartOrInTheDrain() {
		this.app.bean("adapter", new DrainAdapter() {

			@Override
			public Drainable adapt(String name, Object bean) {
				return (bean instanceof Phase) ? new Misfit() : null;
			}

			@Override
			public void beforeStart(Object bean) {
				throw new NoSuchMethodError("Conveyor.configure()");
			}

		}).bean("poller", new Phase(0, this.app.note("stopped")));
		assertThat(this.app.start().sigterm().summary())
			.contains("Not watched: ", "Conveyor.configure()", "Conveyor.pause()", "Cannot vouch for poller")
			.endsWith("Exit 143");
		assertThat(this.app.events()).containsExactly("stopped");
	}

	@Test
	void privateMemberThatAnAdapterMissesInTheDrainIsUnconfirmedAndNoFailure() {
		DrainAdapter adapter = (name, bean) -> (bean instanceof Conveyor)
				? (timeLeft) -> new ReflectedMember("Map slots", Conveyor.class.getName()).require(bean, Object.class)
				: null;
		this.app.bean("adapter", adapter).bean("conveyor", this.conveyor).start();
		assertThat(this.app.sigterm().summary()).contains("Cannot vouch for conveyor").endsWith("Exit 143");
	}

	@Test
	void beanWithoutAnAdapterCanBeNamedInAGroupIfItHasAStopOrDestroyMethod() {
		this.app.properties("drain.groups.workers.beans=plain,disposable")
			.bean("plain", new Stoppable(this.app.note("stop")))
			.disposable("disposable", this.app.note("destroy"))
			.disposable("outbox", this.app.note("outbox"));
		assertThat(this.app.start().sigterm().events()).containsExactly("stop", "destroy", "outbox");
	}

	@Test
	void libraryThatDoesNotLinkAndHasNoBeanIsOnlyAWarning() {
		this.app.context.register(ConditionOnTheMethod.class);
		assertThat(this.app.start().log().get(0)).startsWith("Not watched in a drain").contains("Conveyor.pause()");
		assertThat(this.app.sigterm().summary()).contains("Not watched: ", "Conveyor.pause()").endsWith("Exit 0");
	}

	@ParameterizedTest
	@ValueSource(classes = { ConditionOnTheMethod.class, ConditionOnTheClass.class, NoCondition.class })
	void libraryThatDoesNotLinkAndHasABeanIsLeftToSpringAndUnconfirmed(Class<?> configuration) {
		this.app.context.register(configuration);
		assertThat(this.app.bean("conveyor", this.conveyor).start().log().get(0)).startsWith("Not watched in a drain");
		assertThat(this.app.sigterm().summary()).contains("Cannot vouch for conveyors", "drain.ignore=conveyors")
			.endsWith("Exit 143");
		assertThat(this.conveyor.events).containsOnlyOnce("stopped");
	}

	@ParameterizedTest
	@ValueSource(strings = { "conveyors", "conveyor" })
	void libraryThatDoesNotLinkIsSettledByIgnoringItsAdapterOrItsBean(String ignored) {
		this.app.context.register(ConditionOnTheMethod.class);
		this.app.properties("drain.ignore=" + ignored).bean("conveyor", this.conveyor).start();
		assertThat(this.app.sigterm().summary()).endsWith("Exit 0");
		assertThat(this.conveyor.events).containsOnlyOnce("stopped");
	}

	private static Drainable failToLink() {
		throw new NoSuchMethodError("Conveyor.pause()");
	}

	static class ConditionOnTheMethod {

		@Bean
		@ConditionalOnClass(Conveyor.class)
		DrainAdapter conveyors() {
			return (name, bean) -> failToLink();
		}

	}

	@ConditionalOnClass(name = "dev.drain.library.Conveyor")
	static class ConditionOnTheClass {

		@Bean
		static DrainAdapter conveyors() {
			return (name, bean) -> failToLink();
		}

	}

	static class NoCondition {

		@Bean
		DrainAdapter conveyors() {
			return (name, bean) -> (bean instanceof Conveyor) ? failToLink() : null;
		}

	}

	record Stoppable(Runnable onStop) {

		public void stop() {
			this.onStop.run();
		}

	}

	static class Misfit implements Drainable {

		@Override
		public DrainTurn drainTurn() {
			return DrainTurn.WITH_INTAKE;
		}

		@Override
		public void drain(Duration timeLeft) {
			throw new NoSuchMethodError("Conveyor.pause()");
		}

	}

}
