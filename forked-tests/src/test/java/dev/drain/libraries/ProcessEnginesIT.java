package dev.drain.libraries;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import dev.drain.projects.ProcessJobs;
import dev.drain.testing.BesidePlainBoot;
import dev.drain.testing.EveryCase;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.LibraryProject;
import dev.drain.testing.OwnClassPath;
import dev.drain.testing.Slow;
import dev.drain.testing.Trial;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * The job executors of Flowable, Operaton and Camunda 7: the real engines, on H2.
 */
@OwnClassPath
class ProcessEnginesIT {

	// Each has two threads. Flowable also runs the two jobs in its executor's queue.
	@ParameterizedTest
	@CsvSource({ "flowable, 4", "operaton, 2", "camunda, 2" })
	@EveryCase
	void jobsInProgressCommitAndTheBacklogStaysInTheDatabase(String engine, int taken) throws Exception {
		assertBacklogStays(engine, taken, "");
	}

	@Test
	@Slow
	void flowableThatIsNamedInAGroupIsStillDrained() throws Exception {
		assertBacklogStays("flowable", 4, "processAsyncExecutor");
	}

	private static void assertBacklogStays(String engine, int taken, String named) throws Exception {
		ForkedApp.Builder application = LibraryProject.named(engine)
			.fork("ProcessJobs")
			.properties("spring.threads.virtual.enabled=false", "drain.groups.workers.beans=" + named,
					"spring.task.execution.pool.core-size=2", "spring.task.execution.pool.max-size=2",
					"spring.task.execution.pool.queue-capacity=2");
		Trial stop = BesidePlainBoot.stop(application, (trial) -> {
			trial.app().awaitEvents("running", 2);
			trial.sigtermAt("arrived").givenBack(left(trial));
		}).assertExit(0);
		assertThat(stop.finished()).hasSize(taken);
		assertThat(left(stop)).hasSize(10 - taken).doesNotContainAnyElementsOf(stop.finished());
		stop.assertFasterThan(Duration.ofSeconds(8));
	}

	// Spring Boot's executor has eight threads, and its queue has no limit
	@Test
	@Slow
	void flowableLeavesTheJobsThatHaveNotStartedInTheDatabase(@TempDir Path folder) throws Exception {
		ForkedApp.Builder application = flowableWithABacklog(80).properties(databaseIn(folder));
		Trial stop = BesidePlainBoot.stop(application, (trial) -> trial.sigtermAt("arrived").givenBack(left(trial)))
			.assertExit(0);
		assertThat(stop.finished()).hasSizeLessThan(40);
		assertThat(left(stop)).hasSize(80 - stop.finished().size()).doesNotContainAnyElementsOf(stop.finished());
	}

	@Test
	@Slow
	void flowableGoesOnWithItsJobsWhileATaskMayBeWaitingForThem(@TempDir Path folder) throws Exception {
		Trial stop = BesidePlainBoot.stop(flowableWithABacklog(24).properties(databaseIn(folder), "awaited=true"));
		assertThat(stop.assertExit(0).finished()).hasSize(25).contains("task");
	}

	@Test
	@Slow
	void flowableGoesOnWithItsJobsIfTheirDatabaseIsInMemory() throws Exception {
		assertThat(BesidePlainBoot.stop(flowableWithABacklog(24)).assertExit(0).finished()).hasSize(24);
	}

	private static String databaseIn(Path folder) {
		return "spring.datasource.url=jdbc:h2:file:" + folder + "/${trial};DB_CLOSE_ON_EXIT=FALSE";
	}

	private static ForkedApp.Builder flowableWithABacklog(int jobs) throws Exception {
		return LibraryProject.named("flowable")
			.fork("ProcessJobs")
			.properties("backlog=" + jobs, "spring.threads.virtual.enabled=false");
	}

	@ParameterizedTest
	@ValueSource(strings = { "operaton", "camunda", "flowable" })
	@Slow
	void requestThatWaitsForAJobIsAnswered(String engine) throws Exception {
		Trial stop = BesidePlainBoot.stop(LibraryProject.named(engine).fork("ProcessRequest"),
				(trial) -> trial.request("/loan").sigtermAt("applied"));
		assertThat(stop.assertExit(0).finished()).containsExactly("/loan");
	}

	private static List<String> left(Trial trial) {
		return trial.app().eventsStartingWith(ProcessJobs.LEFT);
	}

}
