package dev.drain.threads;

import java.util.stream.IntStream;
import java.util.stream.Stream;

import jakarta.annotation.PreDestroy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.ApplicationArguments;
import org.springframework.boot.ApplicationRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.core.task.SimpleAsyncTaskExecutor;

import dev.drain.testing.BesidePlainBoot;
import dev.drain.testing.EveryCase;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Ledger;
import dev.drain.testing.Quick;
import dev.drain.testing.Stack;
import dev.drain.testing.Trial;
import dev.drain.testing.WithPool;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Work finishes on whatever thread it runs, or the exit code says that it may not have.
 */
class WorkIT {

	/**
	 * Makes the stall timeout two seconds, and has plain Spring Boot give up on a pool
	 * soon too.
	 */
	static final String[] BRIEF = { "drain.timeout=10s", "drain.stall-timeout=2s",
			"spring.lifecycle.timeout-per-shutdown-phase=1s" };

	@ParameterizedTest
	@MethodSource("dev.drain.threads.Way#available")
	@Quick
	@EveryCase
	void acceptedWorkFinishesBeforeItsBeanCloses(Way way) throws Exception {
		assertThat(BesidePlainBoot.stop(fork(way, 10, 150)).assertExit(0).finished()).hasSize(10);
	}

	@Test
	void runAsyncFinishesWhereItUsesTheCommonPool() throws Exception {
		BesidePlainBoot.stop(fork(Way.RUN_ASYNC, 10, 150).jvmOptions("-XX:ActiveProcessorCount=4")).assertExit(0);
	}

	static Stream<Arguments> workOutlastsTheStallTimeout() {
		return Stream
			.of(Arguments.of(Way.POOL_BEAN, 1, 3_000), Arguments.of(Way.ASYNC_FALLBACK, 1, 3_000),
					Arguments.of(Way.VIRTUAL_BEAN, 1, 3_000), Arguments.of(Way.POOL_IN_FIELD, 20, 300),
					Arguments.of(Way.CONSUMER_THREAD, 10, 300))
			.filter((arguments) -> Way.available().anyMatch(arguments.get()[0]::equals));
	}

	@ParameterizedTest
	@MethodSource
	void workOutlastsTheStallTimeout(Way way, int count, int millis) throws Exception {
		BesidePlainBoot.stop(fork(way, count, millis).properties(BRIEF)).assertExit(0);
	}

	@Test
	void longBacklogOfASingleThreadExecutorRunsToItsEndButIsNotVouchedFor() throws Exception {
		Trial trial = BesidePlainBoot.stop(ForkedApp.of(Way.SINGLE_THREAD_BEAN.source, Backlog.class)
			.properties(BRIEF)
			.properties("drain.stall-timeout=3s"));
		assertThat(trial.assertExit(143).finished()).hasSize(14);
	}

	@Test
	@Quick
	void longJobThatARunnerStartsOnAThreadIsNamed() throws Exception {
		Trial trial = BesidePlainBoot.stop(ForkedApp.of(LongJob.class).properties(BRIEF),
				(run) -> run.sigtermAt("ready"));
		assertThat(trial.assertExit(143).app().output())
			.contains("Cannot vouch for thread \"export\" at dev.drain.testing.Fixtures.work(", "Exit 143");
	}

	@Test
	void threadThatADestroyCallbackStartsFinishesBeforeThePoolCloses() throws Exception {
		Trial trial = BesidePlainBoot.stop(ForkedApp.of(WithPool.class, LastFlush.class),
				(run) -> run.sigtermAt("ready"));
		assertThat(trial.assertExit(0).app().events()).endsWith("finished flush", "pool closed");
	}

	@Test
	void asyncImportThatItsBeanWouldBreakIsNotPassedOffAsFinished() throws Exception {
		BesidePlainBoot
			.stop(ForkedApp.of(Mailer.class, Way.AsyncCalls.class, StartUpImport.class).properties(BRIEF),
					(run) -> run.sigtermAt("ready"))
			.assertExit(143);
	}

	@Test
	@EnabledIfSystemProperty(named = "forked.virtual-threads", matches = "true")
	void virtualThreadsThatCannotBeDumpedAreNotVouchedFor() throws Exception {
		Trial trial = BesidePlainBoot
			.stop(fork(Way.VIRTUAL_PRIVATE, 10, 150).jvmOptions("-Djava.io.tmpdir=/proc/none"));
		assertThat(trial.assertExit(143).app().output()).contains("Cannot vouch for virtual threads");
	}

	@Test
	@EnabledIfSystemProperty(named = "forked.virtual-threads", matches = "true")
	void applicationWithoutVirtualThreadsNeedsNoDump() throws Exception {
		BesidePlainBoot
			.stop(fork(Way.POOL_BEAN, 10, 150).properties("spring.threads.virtual.enabled=false")
				.jvmOptions("-Djava.io.tmpdir=/proc/none"))
			.assertExit(0);
	}

	private static ForkedApp.Builder fork(Way way, int count, int millis) {
		return ForkedApp.of(way.source, Mailer.class, Mails.class)
			.with(Stack.REACTOR, Stack.KOTLIN)
			.properties("count=" + count, "millis=" + millis);
	}

	static class Mails {

		Mails(Dispatch dispatch, Mailer mailer, @Value("${count}") int count, @Value("${millis}") int millis) {
			Ledger.onArrival(() -> IntStream.range(0, count).forEach((i) -> dispatch.run(mailer.mail(i, millis))));
		}

	}

	static class Backlog {

		Backlog(Dispatch dispatch) {
			Ledger.onArrival(() -> IntStream.range(0, 14).forEach((i) -> dispatch.run(Ledger.job(i, 350))));
		}

	}

	static class LongJob implements ApplicationRunner {

		@Override
		public void run(ApplicationArguments args) {
			new Thread(Ledger.job("export", 60_000), "export").start();
		}

	}

	static class LastFlush {

		@PreDestroy
		void flush() {
			new Thread(Ledger.job("flush", 300)).start();
		}

	}

	static class StartUpImport {

		@Bean
		SimpleAsyncTaskExecutor taskExecutor() {
			return new SimpleAsyncTaskExecutor();
		}

		@Bean
		ApplicationRunner runImport(Dispatch dispatch, Mailer mailer) {
			return (args) -> dispatch.run(mailer.mail("import", 5_000));
		}

	}

}
