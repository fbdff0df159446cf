package dev.drain.libraries;

import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

import io.awspring.cloud.sqs.operations.SqsTemplate;
import org.apache.camel.ProducerTemplate;
import org.apache.kafka.streams.StoreQueryParameters;
import org.apache.kafka.streams.state.QueryableStoreTypes;

import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Bean;
import org.springframework.kafka.config.StreamsBuilderFactoryBean;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

import dev.drain.testing.Ledger;

import static dev.drain.testing.Fixtures.event;

/**
 * Controllers that use a library well into the stop: in a request, and then in a task
 * that the request leaves behind.
 */
final class Users {

	private Users() {
	}

	abstract static class User {

		@Autowired
		Jobs jobs;

		@Autowired
		private ThreadPoolTaskExecutor tasks;

		abstract void use(String id) throws Exception;

		void useInTheRequest() throws Exception {
			use("for the request");
		}

		@GetMapping("/use")
		String request() throws Exception {
			Ledger.accept("task");
			this.tasks.submit(() -> {
				Ledger.workIntoTheStop(3_000);
				use("for the task");
				Ledger.finish("task");
				return true;
			});
			event("using");
			Ledger.workIntoTheStop(500);
			useInTheRequest();
			return "used";
		}

		@Bean
		static ThreadPoolTaskExecutor tasks() {
			return new ThreadPoolTaskExecutor();
		}

	}

	@RestController
	static class OfStream extends User {

		@Override
		void use(String id) throws Exception {
			this.jobs.submit(id);
		}

		@Override
		void useInTheRequest() throws Exception {
			use("question");
			this.jobs.awaitHandled("question");
		}

	}

	@RestController
	static class OfSqs extends User {

		@Autowired
		private SqsTemplate template;

		@Override
		void use(String id) {
			this.template.send("elsewhere", id);
		}

	}

	@RestController
	static class OfStateStore extends User {

		@Autowired
		private ObjectProvider<StreamsBuilderFactoryBean> streams;

		@Override
		void use(String id) {
			Objects.requireNonNull(this.streams.getObject()
				.getKafkaStreams()
				.store(StoreQueryParameters.fromNameAndType(Listeners.KafkaStreams.STORE,
						QueryableStoreTypes.<String, String>keyValueStore()))
				.get("0"));
		}

	}

	@RestController
	static class OfRoute extends User {

		@Autowired
		private ProducerTemplate routes;

		@Override
		void use(String id) {
			this.routes.requestBody("direct:handle", id);
		}

	}

	@RestController
	static class OfSharedExecutor extends User {

		@Autowired
		private ExecutorService shared;

		@Bean
		static ExecutorService shared() {
			return Executors.newFixedThreadPool(3);
		}

		@Override
		void use(String id) throws Exception {
			this.shared.submit(() -> event("used " + id)).get();
		}

	}

	@RestController
	static class OfWorkflow extends User {

		@Override
		void use(String id) {
			((Runners.Temporal) this.jobs).flow().run(id);
		}

	}

}
