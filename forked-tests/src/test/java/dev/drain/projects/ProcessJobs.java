package dev.drain.projects;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;

import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

import dev.drain.testing.Ledger;

import static dev.drain.testing.Fixtures.event;

/**
 * A backlog of jobs for Flowable, Operaton or Camunda 7. They share their method and
 * table names, but no types.
 */
public class ProcessJobs implements DisposableBean {

	public static final String LEFT = "left ";

	private final JdbcTemplate database;

	private final CountDownLatch committed;

	ProcessJobs(JdbcTemplate database, BeanFactory beans, @Value("${engine-bean}") String engine,
			@Value("${backlog:10}") int backlog, @Value("${awaited:false}") boolean awaited) {
		this.database = database;
		this.committed = new CountDownLatch(backlog);
		Ledger.onArrival(() -> {
			if (awaited) {
				Ledger.accept("task");
				beans.getBean("applicationTaskExecutor", Executor.class).execute(this::awaitTheJobs);
			}
			for (int job = 0; job < backlog; job++) {
				new SpelExpressionParser()
					.parseExpression("runtimeService.startProcessInstanceByKey('job', 'job" + job + "')")
					.getValue(beans.getBean(engine));
			}
		});
	}

	private void awaitTheJobs() {
		try {
			this.committed.await();
			Ledger.finish("task");
		}
		catch (InterruptedException ex) {
			Thread.currentThread().interrupt();
		}
	}

	public void run(String job) {
		Ledger.accept(job);
		event("running");
		Ledger.workIntoTheStop(1000);
		TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {

			@Override
			public void afterCommit() {
				Ledger.finish(job);
				ProcessJobs.this.committed.countDown();
			}

		});
	}

	// The jobs that stay in the database for another instance
	@Override
	public void destroy() {
		this.database.queryForList("""
				select BUSINESS_KEY_ from ACT_RU_JOB job join ACT_RU_EXECUTION process
				on job.PROCESS_INSTANCE_ID_ = process.ID_""", String.class).forEach((job) -> event(LEFT + job));
	}

}
