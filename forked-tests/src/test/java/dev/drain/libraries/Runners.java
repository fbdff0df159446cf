package dev.drain.libraries;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.ExecutorService;

import javax.sql.DataSource;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.task.helper.OneTimeTask;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import io.temporal.activity.Activity;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityOptions;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowOptions;
import io.temporal.worker.Worker;
import io.temporal.worker.WorkerFactory;
import io.temporal.worker.WorkerOptions;
import io.temporal.workflow.Workflow;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import org.jobrunr.scheduling.JobScheduler;
import org.quartz.JobBuilder;
import org.quartz.JobExecutionContext;
import org.quartz.SchedulerException;
import org.quartz.TriggerBuilder;

import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.quartz.QuartzJobBean;

import dev.drain.testing.Fixtures;

/**
 * The applications that take their {@link Jobs} from a durable store.
 */
public final class Runners {

	private Runners() {
	}

	public static class JobRunr extends Jobs {

		@Autowired
		private JobScheduler scheduler;

		@Override
		protected void submit(String id) {
			this.scheduler.<JobRunr>enqueue((jobs) -> jobs.run(id));
		}

		public void run(String id) {
			handle(id);
		}

	}

	// As its starter declares it, which is for Spring Boot 3
	static class DbScheduler extends Jobs {

		private final OneTimeTask<Void> task = Tasks.oneTime("job")
			.execute((instance, context) -> handle(instance.getId()));

		@Autowired
		private ObjectProvider<Scheduler> scheduler;

		@Bean(initMethod = "start", destroyMethod = "stop")
		Scheduler scheduler(DataSource database, @Value("${max-wait-in-code:1800}") long seconds,
				ObjectProvider<ExecutorService> shared) {
			new JdbcTemplate(database).execute("""
					create table if not exists scheduled_tasks (task_name text, task_instance text, task_data bytea,
					execution_time timestamptz, picked boolean, picked_by text, last_success timestamptz,
					last_failure timestamptz, consecutive_failures int, last_heartbeat timestamptz, version bigint,
					priority smallint, primary key (task_name, task_instance))""");
			return Scheduler.create(database, this.task)
				.threads(3)
				.executorService(shared.getIfAvailable())
				.pollingInterval(Duration.ofMillis(200))
				.shutdownMaxWait(Duration.ofSeconds(seconds))
				.build();
		}

		@Override
		protected void submit(String id) {
			this.scheduler.getObject().scheduleIfNotExists(this.task.instance(id), Instant.now());
		}

	}

	static class Quartz extends Jobs {

		@Autowired
		private org.quartz.Scheduler scheduler;

		@Override
		protected void submit(String id) throws SchedulerException {
			this.scheduler.scheduleJob(JobBuilder.newJob(QuartzJob.class).withIdentity(id).build(),
					TriggerBuilder.newTrigger().startNow().build());
		}

	}

	static class QuartzJob extends QuartzJobBean {

		@Autowired
		private Jobs jobs;

		@Override
		protected void executeInternal(JobExecutionContext context) {
			this.jobs.handle(context.getJobDetail().getKey().getName());
		}

	}

	static class Temporal extends Jobs {

		@Autowired
		private WorkflowClient client;

		@Autowired
		void register(WorkerFactory factory, @Value("${virtual-threads:false}") boolean virtualThreads,
				@Value("${exit:false}") boolean exit) {
			Worker worker = factory.newWorker(this.trial,
					WorkerOptions.newBuilder()
						.setMaxConcurrentActivityExecutionSize(3)
						.setUsingVirtualThreads(virtualThreads)
						.build());
			worker.registerWorkflowImplementationTypes(OneStep.class);
			worker.registerActivitiesImplementations((Step) (id) -> {
				if (exit) {
					System.exit(0);
				}
				handle(id);
				// It throws once the worker has been shut down
				Activity.getExecutionContext().heartbeat(id);
				Fixtures.event("heartbeat " + id);
			});
		}

		@Override
		protected void submit(String id) {
			WorkflowClient.start(flow()::run, id);
		}

		Flow flow() {
			return this.client.newWorkflowStub(Flow.class,
					WorkflowOptions.newBuilder().setTaskQueue(this.trial).build());
		}

	}

	@WorkflowInterface
	public interface Flow {

		@WorkflowMethod
		void run(String id);

	}

	@ActivityInterface
	public interface Step {

		void take(String id);

	}

	public static class OneStep implements Flow {

		@Override
		public void run(String id) {
			Workflow
				.newActivityStub(Step.class,
						ActivityOptions.newBuilder().setStartToCloseTimeout(Duration.ofMinutes(5)).build())
				.take(id);
		}

	}

}
