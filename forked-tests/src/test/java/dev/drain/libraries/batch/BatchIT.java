package dev.drain.libraries.batch;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.builder.JobBuilder;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.job.parameters.JobParametersBuilder;
import org.springframework.batch.core.launch.JobOperator;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.item.ItemStream;
import org.springframework.batch.infrastructure.item.support.AbstractItemCountingItemStreamItemReader;
import org.springframework.batch.infrastructure.item.support.ListItemReader;
import org.springframework.batch.infrastructure.repeat.RepeatStatus;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.PlatformTransactionManager;

import dev.drain.testing.BesidePlainBoot;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Ledger;
import dev.drain.testing.Quick;
import dev.drain.testing.Slow;
import dev.drain.testing.Stack;
import dev.drain.testing.Trial;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * A Spring Batch job finishes if it can, and checkpoints if it must and can resume.
 */
@DisabledIfSystemProperty(named = "forked.classpath", matches = ".+",
		disabledReason = "The fixture is written against Spring Batch 6")
class BatchIT {

	private static final String RESOURCELESS = "spring.autoconfigure.exclude="
			+ "org.springframework.boot.batch.jdbc.autoconfigure.BatchJdbcAutoConfiguration";

	@TempDir
	private Path folder;

	@ParameterizedTest
	@ValueSource(strings = { RESOURCELESS, "spring.datasource.url=jdbc:h2:mem:jobs;DB_CLOSE_ON_EXIT=FALSE" })
	@Slow
	void jobThatCannotResumeIsNeverAskedToStop(String repository) throws Exception {
		Trial trial = BesidePlainBoot
			.stop(fork(Chunks.class).properties(repository, "drain.timeout=10s", "millis=1250"));
		assertThat(trial.assertExit(0).finished()).contains("8");
	}

	@Test
	@Quick
	void jobThatFitsIntoHalfOfTheTimeCompletes() throws Exception {
		Trial trial = BesidePlainBoot.stop(fork(Chunks.class).properties("millis=200")).assertExit(0);
		assertThat(query(trial.name(), "select status from batch_job_execution")).containsExactly("COMPLETED");
	}

	@Test
	@Slow
	void taskletThatFinishesAfterHalfOfTheTimeIsCompleted() throws Exception {
		Trial trial = BesidePlainBoot.stop(fork(OneShot.class).properties("drain.timeout=10s", "millis=5500"))
			.assertExit(0);
		assertThat(query(trial.name(), "select status from batch_job_execution")).containsExactly("COMPLETED");
	}

	@Test
	@Slow
	void stepWhoseReaderSavesNoPositionIsNeverAskedToStop() throws Exception {
		Trial trial = BesidePlainBoot
			.stop(fork(Chunks.class).properties("list=true", "drain.timeout=12s", "millis=2000"));
		assertThat(trial.assertExit(0).finished()).contains("8");
		assertThat(query(trial.name(), "select status from batch_job_execution")).containsExactly("COMPLETED");
	}

	@Test
	void longJobStopsAfterItsChunkAndRestartsFromThere() throws Exception {
		ForkedApp.Builder builder = fork(Chunks.class).properties("trial=one", "drain.timeout=12s");
		try (ForkedApp app = builder.properties("millis=3500").start()) {
			app.open("arrival").awaitEvent("arrived").sigterm().assertExit(0);
		}
		assertThat(query("one", "select status from batch_job_execution")).containsExactly("STOPPED");
		assertThat(query("one", "select item from done")).containsExactly("1", "2", "3", "4");
		try (ForkedApp app = builder.properties("millis=0").start()) {
			app.open("arrival").awaitEvent("arrived").sigterm().assertExit(0);
		}
		assertThat(query("one", "select status from batch_job_execution order by job_execution_id"))
			.containsExactly("STOPPED", "COMPLETED");
		assertThat(query("one", "select item from done")).containsExactly("1", "2", "3", "4", "5", "6", "7", "8");
	}

	private ForkedApp.Builder fork(Class<?> job) {
		return ForkedApp.of(Starter.class, job)
			.with(Stack.JDBC, Stack.BATCH)
			.properties("spring.datasource.url=" + url("${trial}"), "spring.batch.jdbc.initialize-schema=always",
					"spring.batch.job.enabled=false", "spring.task.execution.shutdown.await-termination=true",
					"spring.task.execution.shutdown.await-termination-period=1m");
	}

	// A file for each run, since plain Spring Boot may leave its own half written
	private String url(String trial) {
		return "jdbc:h2:" + this.folder.resolve(trial) + ";DB_CLOSE_ON_EXIT=FALSE";
	}

	private List<String> query(String trial, String sql) {
		return new JdbcTemplate(new DriverManagerDataSource(url(trial))).queryForList(sql, String.class);
	}

	static class Starter {

		private static final CountDownLatch running = new CountDownLatch(1);

		Starter(JobOperator operator, Job job, JdbcTemplate jdbc, @Value("${trial}") String name,
				@Qualifier("applicationTaskExecutor") Executor executor) {
			jdbc.execute("create table if not exists done (item int)");
			JobParameters parameters = new JobParametersBuilder().addString("trial", name).toJobParameters();
			Ledger.onArrival(() -> {
				executor.execute(new FutureTask<>(() -> operator.start(job, parameters)));
				running.await();
			});
		}

		static void work(long millis) {
			running.countDown();
			Ledger.workIntoTheStop(millis);
		}

	}

	static class Chunks {

		@Bean
		Job count(JobRepository repository, PlatformTransactionManager transactions, JdbcTemplate jdbc,
				@Value("${millis}") long millis, @Value("${list:false}") boolean list) {
			return new JobBuilder("count", repository)
				.start(new StepBuilder("count", repository).<Integer, Integer>chunk(2)
					.transactionManager(transactions)
					.reader(list ? new ListItemReader<>(List.of(1, 2, 3, 4, 5, 6, 7, 8)) : new Counter())
					.stream(new ItemStream() {

						// As a file's writer does, which says nothing of the reader
						@Override
						public void update(ExecutionContext context) {
							context.putLong("writer.current.count", 1);
						}

					})
					.writer((chunk) -> {
						Starter.work(millis);
						chunk.forEach((item) -> jdbc.update("insert into done values (?)", item));
						chunk.forEach(Ledger::finish);
					})
					.build())
				.build();
		}

	}

	static class OneShot {

		@Bean
		Job once(JobRepository repository, PlatformTransactionManager transactions, @Value("${millis}") long millis) {
			return new JobBuilder("once", repository)
				.start(new StepBuilder("once", repository).tasklet((contribution, context) -> {
					Starter.work(millis);
					Ledger.finish("tasklet");
					return RepeatStatus.FINISHED;
				}, transactions).build())
				.build();
		}

	}

	static class Counter extends AbstractItemCountingItemStreamItemReader<Integer> {

		Counter() {
			setName("counter");
			setMaxItemCount(8);
		}

		@Override
		protected Integer doRead() {
			return getCurrentItemCount();
		}

		@Override
		protected void jumpToItem(int index) {
		}

		@Override
		protected void doOpen() {
		}

		@Override
		protected void doClose() {
		}

	}

}
