package dev.drain.libraries.integration;

import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.ApplicationRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.integration.annotation.Poller;
import org.springframework.integration.annotation.ServiceActivator;
import org.springframework.integration.channel.QueueChannel;
import org.springframework.integration.core.MessageSource;
import org.springframework.integration.dsl.IntegrationFlow;
import org.springframework.integration.dsl.MessageChannels;
import org.springframework.integration.dsl.Pollers;
import org.springframework.integration.dsl.context.IntegrationFlowContext;
import org.springframework.integration.endpoint.MessageProducerSupport;
import org.springframework.integration.store.SimpleMessageStore;
import org.springframework.messaging.Message;
import org.springframework.messaging.MessageChannel;
import org.springframework.messaging.support.GenericMessage;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

import dev.drain.Drainable;
import dev.drain.testing.BesidePlainBoot;
import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Ledger;
import dev.drain.testing.Quick;
import dev.drain.testing.Slow;
import dev.drain.testing.Stack;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Spring Integration's channels run empty, and its sources stop.
 */
class IntegrationFlowsIT {

	private static ForkedApp.Builder fork(Class<?>... sources) {
		return ForkedApp.of(sources).with(Stack.INTEGRATION);
	}

	@Quick
	@ParameterizedTest
	@ValueSource(classes = { TwoQueues.class, OwnExecutor.class })
	void channelsRunEmpty(Class<?> flow) throws Exception {
		assertThat(BesidePlainBoot.stop(fork(flow, Sender.class)).assertExit(0).finished()).hasSize(10);
	}

	@Test
	@Slow
	void messageOnAnExecutorThatIsNoBeanOutlastsTheStallTimeout() throws Exception {
		BesidePlainBoot.stop(fork(OwnExecutor.class, Sender.class).properties("messages=1", "millis=7000"))
			.assertExit(0);
	}

	@Test
	@Slow
	void queueOfALazyApplicationRunsEmpty() throws Exception {
		assertThat(BesidePlainBoot
			.stop(fork(Annotated.class, Sender.class).properties("spring.main.lazy-initialization=true"))
			.assertExit(0)
			.finished()).hasSize(10);
	}

	@Test
	@Slow
	void scheduledMethodDoesNotFeedAQueueForEver() throws Exception {
		BesidePlainBoot
			.stop(fork(TwoQueues.class, Feeder.class).properties("spring.task.scheduling.pool.size=3"),
					(trial) -> trial.sigtermAt("accepted 3"))
			.assertExit(0);
	}

	@Test
	@Slow
	void taskCanSendToAQueue() throws Exception {
		assertThat(BesidePlainBoot.stop(fork(TwoQueues.class, LateSender.class)).assertExit(0).finished())
			.containsExactly("late");
	}

	@Test
	void sourceIsStoppedAndWhatItHasBroughtInIsFinished() throws Exception {
		BesidePlainBoot.stop(fork(TwoQueues.class, EndlessSource.class), (trial) -> trial.sigtermAt("accepted 2"))
			.assertExit(0);
	}

	@Test
	@Slow
	void inboundAdapterThatIsADrainableIsStoppedToo() throws Exception {
		BesidePlainBoot.stop(fork(TwoQueues.class, DrainableSource.class), (trial) -> trial.sigtermAt("accepted 2"))
			.assertExit(0);
	}

	@Test
	void polledMessageInALibrarysHandlerIsNotInterrupted() throws Exception {
		try (ForkedApp app = fork(SlowLibraryHandler.class).start()) {
			app.open("poll").awaitEvent("accepted polled").sigterm().assertExit(0);
			assertThat(app.events()).contains("finished polled");
		}
	}

	@Test
	void queueInAMessageStoreIsLeftForTheNextInstance() throws Exception {
		try (ForkedApp app = fork(Stored.class, Sender.class).properties("messages=100").start()) {
			app.open(Ledger.ARRIVAL).awaitEvent("arrived").sigterm().assertExit(0);
			assertThat(app.events()).contains("finished 0").doesNotContain("finished 50");
		}
	}

	@Test
	void queueThatDoesNotRunEmptyIsNamed() throws Exception {
		try (ForkedApp app = fork(TwoQueues.class, Sender.class).properties("millis=600000", "drain.timeout=3s")
			.start()) {
			assertThat(app.open(Ledger.ARRIVAL).awaitEvent("arrived").sigterm().assertExit(1).output())
				.containsPattern("Gave up on integrationFlows \\(workers\\).*has 1 in progress, \\d in ")
				.contains("Fixtures.work");
		}
	}

	static class DrainableSource extends MessageProducerSupport implements Drainable {

		private final Thread sender = new Thread(() -> {
			for (int id = 0; isActive(); id++) {
				Ledger.accept(id);
				sendMessage(new GenericMessage<>(id));
				Fixtures.work(100);
			}
		});

		DrainableSource() {
			setOutputChannelName("in");
		}

		@Override
		protected void doStart() {
			this.sender.start();
		}

		@Override
		public void drain(Duration timeLeft) throws InterruptedException {
			this.sender.join();
		}

	}

	abstract static class Flow {

		@Value("${millis:200}")
		private long millis;

		void handle(Message<?> message) {
			Ledger.workIntoTheStop(this.millis);
			Ledger.finish(message.getPayload());
		}

	}

	static class TwoQueues extends Flow {

		@Bean
		IntegrationFlow flow() {
			return IntegrationFlow.from(MessageChannels.queue("in"))
				.bridge((endpoint) -> endpoint.poller(Pollers.fixedDelay(50).maxMessagesPerPoll(1).receiveTimeout(0)))
				.channel(MessageChannels.queue())
				.handle(this::handle, (endpoint) -> endpoint.poller(Pollers.fixedDelay(50).maxMessagesPerPoll(1)))
				.get();
		}

	}

	@Lazy(false)
	static class Annotated extends Flow {

		@Bean
		static QueueChannel in() {
			return new QueueChannel();
		}

		@ServiceActivator(inputChannel = "in", poller = @Poller(fixedDelay = "50", maxMessagesPerPoll = "1"))
		public void on(Message<?> message) {
			handle(message);
		}

	}

	@EnableScheduling
	static class Feeder {

		private final AtomicInteger ids = new AtomicInteger();

		@Autowired
		private BeanFactory beans;

		@Scheduled(fixedRate = 200)
		void feed() {
			Ledger.accept(this.ids.incrementAndGet());
			this.beans.getBean("in", MessageChannel.class).send(new GenericMessage<>(this.ids.get()));
		}

	}

	static class OwnExecutor extends Flow {

		@Bean
		IntegrationFlow flow() {
			return IntegrationFlow.from(MessageChannels.executor("in", Executors.newSingleThreadExecutor()))
				.handle(this::handle)
				.get();
		}

	}

	static class Stored extends Flow {

		@Bean
		IntegrationFlow flow() {
			return IntegrationFlow.from(MessageChannels.queue("in", new SimpleMessageStore(), "group"))
				.handle(this::handle, (endpoint) -> endpoint.poller(Pollers.fixedDelay(50)))
				.get();
		}

	}

	static class Sender {

		@Bean
		ApplicationRunner send(BeanFactory beans, @Value("${messages:10}") int messages) {
			return (args) -> Ledger.onArrival(() -> IntStream.range(0, messages).forEach((id) -> {
				Ledger.accept(id);
				beans.getBean("in", MessageChannel.class).send(new GenericMessage<>(id));
			}));
		}

	}

	static class LateSender {

		@Bean
		ThreadPoolTaskExecutor tasks() {
			return new ThreadPoolTaskExecutor();
		}

		@Bean
		ApplicationRunner send(BeanFactory beans, ThreadPoolTaskExecutor tasks) {
			return (args) -> Ledger.onArrival(() -> {
				MessageChannel in = beans.getBean("in", MessageChannel.class);
				Ledger.accept("late");
				tasks.execute(() -> {
					Ledger.workIntoTheStop(3_000);
					in.send(new GenericMessage<>("late"));
				});
			});
		}

	}

	static class EndlessSource {

		@Bean
		IntegrationFlow source() {
			AtomicInteger ids = new AtomicInteger();
			MessageSource<Integer> source = () -> {
				Ledger.accept(ids.incrementAndGet());
				return new GenericMessage<>(ids.get());
			};
			return IntegrationFlow
				.from(source, (endpoint) -> endpoint.poller(Pollers.fixedDelay(50).maxMessagesPerPoll(2)))
				.channel("in")
				.get();
		}

	}

	/**
	 * While the handler waits, no class of the application is on its stack.
	 */
	static class SlowLibraryHandler {

		// At run time, so that it has no bean definitions
		@Bean
		ApplicationRunner register(IntegrationFlowContext flows) {
			return (args) -> flows.registration(flow()).register();
		}

		private static IntegrationFlow flow() {
			MessageSource<String> source = () -> {
				Fixtures.passGate("poll");
				Ledger.accept("polled");
				return new GenericMessage<>("polled");
			};
			return IntegrationFlow
				.from(source, (endpoint) -> endpoint.poller(Pollers.fixedDelay(600_000).maxMessagesPerPoll(1)))
				.transform("T(java.lang.Thread).sleep(2000L) ?: payload")
				.handle((message) -> Ledger.finish(message.getPayload()))
				.get();
		}

	}

}
