package dev.drain.stores;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Future;

import com.google.protobuf.StringValue;
import io.grpc.BindableService;
import io.grpc.CallOptions;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.ServerServiceDefinition;
import io.grpc.protobuf.ProtoUtils;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ServerCalls;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.quartz.JobBuilder;
import org.quartz.JobDetail;
import org.quartz.JobExecutionContext;
import org.quartz.Trigger;
import org.quartz.TriggerBuilder;

import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.batch.infrastructure.item.support.AbstractItemCountingItemStreamItemReader;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.scheduling.quartz.QuartzJobBean;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

import dev.drain.Drainable;
import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Http;
import dev.drain.testing.Quick;
import dev.drain.testing.Stack;

import static dev.drain.testing.Fixtures.event;
import static dev.drain.testing.Fixtures.passGate;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Quartz jobs and gRPC calls finish, and Spring Batch jobs checkpoint.
 */
class JobsIT {

	private static final String NEWER_BOOT = "The fixture is written against Spring Boot 4.2's libraries";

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
	@DisabledIfSystemProperty(named = "forked.classpath", matches = ".+", disabledReason = NEWER_BOOT)
	void runningBatchJobStopsAfterItsChunkAndRestartsFromThere() throws Exception {
		ForkedApp.Builder builder = withDatabase(Batch.class).with(Stack.BATCH)
			.properties("spring.batch.jdbc.initialize-schema=always");
		try (ForkedApp app = builder.launch()) {
			app.awaitEvent("at chunk").sigterm().awaitOutput("Still draining workers").open("chunk").assertExit(143);
		}
		assertThat(query("select status from batch_job_execution")).containsExactly("STOPPED");
		assertThat(query("select item from done")).containsExactly("1", "2", "3", "4");
		try (ForkedApp app = builder.launch()) {
			app.open("chunk").awaitEvent("ready").sigterm().assertExit(0);
		}
		assertThat(query("select status from batch_job_execution order by job_execution_id")).containsExactly("STOPPED",
				"COMPLETED");
		assertThat(query("select item from done")).containsExactly("1", "2", "3", "4", "5", "6", "7", "8");
	}

	@ParameterizedTest
	@CsvSource({ "30s, 0", "1s, 1" })
	@DisabledIfSystemProperty(named = "forked.classpath", matches = ".+", disabledReason = NEWER_BOOT)
	void grpcCallFinishesWithoutHoldingTheHttpPortUnlessGrpcCutsIt(String grace, int code) throws Exception {
		try (ForkedApp app = ForkedApp.of(GrpcService.class)
			.with(Stack.GRPC, Stack.TOMCAT)
			.properties("spring.grpc.server.address=127.0.0.1", "spring.grpc.server.port=0",
					"spring.grpc.server.servlet.enabled=false", "spring.grpc.server.shutdown.grace-period=" + grace)
			.start()) {
			int port = Integer.parseInt(app.output().replaceAll("(?s).*gRPC Server started.*?port: (\\d+).*", "$1"));
			ManagedChannel channel = Grpc
				.newChannelBuilderForAddress("127.0.0.1", port, InsecureChannelCredentials.create())
				.build();
			Future<StringValue> answer = ClientCalls
				.futureUnaryCall(channel.newCall(GrpcService.ECHO, CallOptions.DEFAULT), StringValue.of("question"));
			app.awaitEvent("at call").sigterm();
			Awaitility.await().until(() -> !Http.isOpen(app.port()));
			if (code == 0) {
				app.open("call");
				assertThat(answer.get().getValue()).isEqualTo("question");
			}
			app.assertExit(code);
			channel.shutdownNow();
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

	static class Batch {

		@Bean
		Job count(JobRepository repository, PlatformTransactionManager transactions, JdbcTemplate jdbc) {
			return new org.springframework.batch.core.job.builder.JobBuilder("count", repository)
				.start(new StepBuilder("count", repository).<Integer, Integer>chunk(2)
					.transactionManager(transactions)
					.reader(new Counter())
					.writer((chunk) -> {
						if (chunk.getItems().contains(3)) {
							passGate("chunk");
						}
						chunk.forEach((item) -> jdbc.update("insert into done values (?)", item));
					})
					.build())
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

	static class GrpcService implements BindableService {

		static final MethodDescriptor<StringValue, StringValue> ECHO = MethodDescriptor
			.newBuilder(ProtoUtils.marshaller(StringValue.getDefaultInstance()),
					ProtoUtils.marshaller(StringValue.getDefaultInstance()))
			.setType(MethodDescriptor.MethodType.UNARY)
			.setFullMethodName("Echo/echo")
			.build();

		@Override
		public ServerServiceDefinition bindService() {
			return ServerServiceDefinition.builder("Echo")
				.addMethod(ECHO, ServerCalls.asyncUnaryCall((question, answers) -> {
					passGate("call");
					answers.onNext(question);
					answers.onCompleted();
				}))
				.build();
		}

	}

}
