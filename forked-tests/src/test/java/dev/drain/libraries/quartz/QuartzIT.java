package dev.drain.libraries.quartz;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Date;
import java.util.List;
import java.util.stream.Stream;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.quartz.Job;
import org.quartz.JobBuilder;
import org.quartz.JobDetail;
import org.quartz.JobExecutionContext;
import org.quartz.JobExecutionException;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.SimpleScheduleBuilder;
import org.quartz.Trigger;
import org.quartz.TriggerBuilder;

import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.ApplicationRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.scheduling.quartz.QuartzJobBean;
import org.springframework.scheduling.quartz.SchedulerFactoryBean;
import org.springframework.transaction.support.TransactionTemplate;

import dev.drain.Drainable;
import dev.drain.testing.BesidePlainBoot;
import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Ledger;
import dev.drain.testing.Quick;
import dev.drain.testing.Stack;
import dev.drain.testing.Trial;

import static dev.drain.testing.Fixtures.event;
import static dev.drain.testing.Fixtures.passGate;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Quartz jobs finish.
 */
class QuartzIT {

	@TempDir
	private Path folder;

	@Test
	@Quick
	void runningQuartzJobCommits() throws Exception {
		try (ForkedApp app = withDatabase(Quartz.class).with(Stack.QUARTZ).start()) {
			app.awaitEvent("at job").sigterm().awaitEvent("workers began").open("job").assertExit(0);
		}
		assertThat(query("select item from done")).containsExactly("1", "2");
	}

	@Test
	void jobThatQuartzStartsAfterItsStandbyIsAwaited() throws Exception {
		Trial trial = BesidePlainBoot.stop(
				ForkedApp.of(Crowded.class)
					.with(Stack.JDBC, Stack.QUARTZ)
					.properties("spring.quartz.properties.org.quartz.threadPool.threadCount=1"),
				(run) -> run.sigtermAt("accepted first"));
		assertThat(trial.assertExit(0).finished()).containsExactly("first", "second");
	}

	@Test
	void jobThatAListenerForTheClosedEventSchedulesRuns() throws Exception {
		BesidePlainBoot
			.stop(ForkedApp.of(LastJob.class).with(Stack.JDBC, Stack.QUARTZ), (trial) -> trial.sigtermAt("ready"))
			.assertExit(0);
	}

	@Test
	void idleSchedulerDoesNotWaitForTheJobsOfOneThatIsIgnored() throws Exception {
		BesidePlainBoot
			.stop(ForkedApp.of(TwoSchedulers.class).with(Stack.JDBC, Stack.QUARTZ).properties("drain.ignore=busy"),
					(trial) -> trial.sigtermAt("hanging"))
			.assertExit(0)
			.assertFasterThan(Duration.ofSeconds(15));
	}

	@Test
	void schedulerThatIsStartedDuringTheStopGoesBackToStandby() throws Exception {
		try (ForkedApp app = ForkedApp.of(Restarted.class)
			.with(Stack.JDBC, Stack.QUARTZ)
			.properties("drain.timeout=8s")
			.start()) {
			app.awaitEvent("at restart").sigterm().awaitOutput("paused.").open("restart").assertExit(0);
		}
	}

	private ForkedApp.Builder withDatabase(Class<?> job) {
		return ForkedApp.of(Database.class, job).with(Stack.JDBC).properties("spring.datasource.url=" + url());
	}

	private String url() {
		return "jdbc:h2:" + this.folder.resolve("jobs") + ";DB_CLOSE_ON_EXIT=FALSE";
	}

	private List<String> query(String sql) {
		return new JdbcTemplate(new DriverManagerDataSource(url())).queryForList(sql, String.class);
	}

	static class Database {

		Database(JdbcTemplate jdbc) {
			jdbc.execute("create table if not exists done (item int)");
		}

		@Bean
		Drainable witness() {
			return (timeLeft) -> event("workers began");
		}

	}

	static class Quartz {

		@Bean
		JobDetail job() {
			return JobBuilder.newJob(Transfer.class).storeDurably().build();
		}

		@Bean
		Trigger now(JobDetail job) {
			return TriggerBuilder.newTrigger().forJob(job).startNow().build();
		}

	}

	static class Transfer extends QuartzJobBean {

		@Autowired
		private JdbcTemplate jdbc;

		@Autowired
		private TransactionTemplate transaction;

		@Override
		protected void executeInternal(JobExecutionContext context) {
			this.transaction.executeWithoutResult((status) -> {
				this.jdbc.update("insert into done values (1)");
				passGate("job");
				Fixtures.work(500);
				this.jdbc.update("insert into done values (2)");
			});
		}

	}

	/**
	 * The second job waits for the only worker.
	 */
	static class Crowded {

		@Bean
		ApplicationRunner schedule(Scheduler scheduler) {
			return (args) -> {
				for (String name : List.of("first", "second")) {
					scheduler.scheduleJob(JobBuilder.newJob(Brief.class).withIdentity(name).build(),
							TriggerBuilder.newTrigger()
								.withPriority(name.equals("first") ? 9 : 1)
								.startAt(new Date(0))
								.build());
				}
			};
		}

	}

	public static class Brief implements Job {

		// On the scheduler's own thread, so that no job runs meanwhile
		public Brief() {
			Fixtures.work(300);
		}

		@Override
		public void execute(JobExecutionContext context) {
			String name = context.getJobDetail().getKey().getName();
			// Until the scheduler's thread waits for this worker
			while (name.equals("first") && Thread.getAllStackTraces()
				.values()
				.stream()
				.flatMap(Stream::of)
				.noneMatch((frame) -> frame.getMethodName().equals("blockForAvailableThreads"))) {
				Fixtures.work(10);
			}
			Ledger.job(name, 1_000).run();
		}

	}

	static class LastJob {

		@Autowired
		private Scheduler scheduler;

		@EventListener(ContextClosedEvent.class)
		void schedule() throws SchedulerException {
			Ledger.accept("last");
			Fixtures.work(200);
			this.scheduler.scheduleJob(JobBuilder.newJob(Brief.class).withIdentity("last").build(),
					TriggerBuilder.newTrigger().startNow().build());
			Fixtures.work(2_000);
		}

	}

	/**
	 * A job starts the scheduler, as the end of a start-up delay would, while another job
	 * is always due.
	 */
	static class Restarted {

		@Bean
		ApplicationRunner schedule(Scheduler scheduler) {
			return (args) -> {
				scheduler.scheduleJob(JobBuilder.newJob(Restart.class).build(), TriggerBuilder.newTrigger().build());
				scheduler.scheduleJob(JobBuilder.newJob(Tick.class).build(), TriggerBuilder.newTrigger()
					.withSchedule(
							SimpleScheduleBuilder.simpleSchedule().withIntervalInMilliseconds(200).repeatForever())
					.build());
			};
		}

	}

	public static class Restart implements Job {

		@Override
		public void execute(JobExecutionContext context) throws JobExecutionException {
			passGate("restart");
			try {
				context.getScheduler().start();
			}
			catch (SchedulerException ex) {
				throw new JobExecutionException(ex);
			}
		}

	}

	public static class Tick implements Job {

		@Override
		public void execute(JobExecutionContext context) {
			Fixtures.work(500);
		}

	}

	static class TwoSchedulers {

		@Bean
		SchedulerFactoryBean idle() {
			return new SchedulerFactoryBean();
		}

		@Bean
		SchedulerFactoryBean busy() {
			JobDetail job = JobBuilder.newJob(Endless.class).storeDurably().build();
			SchedulerFactoryBean scheduler = new SchedulerFactoryBean();
			scheduler.setJobDetails(job);
			scheduler.setTriggers(TriggerBuilder.newTrigger().forJob(job).startNow().build());
			return scheduler;
		}

	}

	public static class Endless implements Job {

		@Override
		public void execute(JobExecutionContext context) {
			Fixtures.hang();
		}

	}

}
