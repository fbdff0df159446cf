package dev.drain;

import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

import io.micrometer.core.instrument.binder.jvm.ExecutorServiceMetrics;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

import org.springframework.aop.framework.ProxyFactory;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.core.task.support.TaskExecutorAdapter;
import org.springframework.scheduling.concurrent.ConcurrentTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.security.concurrent.DelegatingSecurityContextExecutorService;
import org.springframework.security.task.DelegatingSecurityContextAsyncTaskExecutor;

import dev.drain.testing.Pool;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * An executor is found behind the wrappers that people put around one.
 */
class WrappedExecutorTests extends AbstractTaskTests {

	static Stream<Named<Executor>> tasksFinish() {
		return Stream.of(Named.of("proxy", (Executor) new ProxyFactory(initialised()).getProxy()),
				Named.of("Spring Security's", new DelegatingSecurityContextAsyncTaskExecutor(initialised())),
				Named.of("Spring Security's service",
						new DelegatingSecurityContextExecutorService(Executors.newFixedThreadPool(1))),
				Named.of("Micrometer's",
						ExecutorServiceMetrics.monitor(new SimpleMeterRegistry(), Executors.newScheduledThreadPool(12),
								"timed")),
				Named.of("lambda", behindALambda(Executors.newFixedThreadPool(1))),
				Named.of("adapter", new TaskExecutorAdapter(Executors.newSingleThreadExecutor())),
				Named.of("concurrent", new ConcurrentTaskExecutor(Executors.newFixedThreadPool(1))));
	}

	@ParameterizedTest(autoCloseArguments = false)
	@MethodSource
	void tasksFinish(Executor executor) throws Exception {
		this.app.context.registerBean("executor", Executor.class, () -> executor);
		this.app.bean("pool", new Pool(noteDone("pool"))).start();
		for (int i = 0; i < 10; i++) {
			executor.execute(this::task);
		}
		assertThat(signalAndOpenGate()).isZero();
		assertThat(this.app.events()).containsExactly("pool after 10");
	}

	@Test
	void followUpsFinishBehindAWrapperThatIsNotKnown() throws Exception {
		ExecutorService executor = Executors.unconfigurableExecutorService(Executors.newFixedThreadPool(4));
		this.app.bean("executor", executor).bean("pool", new Pool(noteDone("pool"))).start();
		handOver(executor, executor, 20);
		assertThat(signalAndOpenGate()).isZero();
		assertThat(this.app.events()).containsExactly("pool after 20");
	}

	@Test
	void wrappedPoolWithAFullQueueLosesNoTask() throws Exception {
		Executor executor = Executors.unconfigurableExecutorService(new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS,
				new ArrayBlockingQueue<>(3), new ThreadPoolExecutor.DiscardOldestPolicy()));
		this.app.bean("executor", executor).bean("pool", new Pool(noteDone("pool"))).start();
		startTask(executor, this::task);
		for (int i = 0; i < 3; i++) {
			executor.execute(this::task);
		}
		assertThat(signalAndOpenGate()).isZero();
		assertThat(this.app.events()).containsExactly("pool after 4");
	}

	@Test
	void usersTaskDecoratorIsKept() throws Exception {
		SimpleAsyncTaskExecutor executor = new SimpleAsyncTaskExecutor();
		executor.setTaskDecorator((task) -> () -> {
			this.app.record("decorated");
			task.run();
		});
		this.app.bean("executor", executor).bean("pool", new Pool(noteDone("pool"))).start();
		executor.execute(this::task);
		assertThat(signalAndOpenGate()).isZero();
		assertThat(this.app.events()).containsExactly("decorated", "pool after 1");
	}

	@Test
	void executorThatWasNeverInitialisedIsLeftAlone() {
		this.app.context.getBeanFactory().registerSingleton("executor", new ThreadPoolTaskExecutor());
		assertThat(this.app.start().sigterm().exits.codes()).containsExactly(0);
	}

	private static Executor behindALambda(Executor executor) {
		return (task) -> executor.execute(task);
	}

	private static ThreadPoolTaskExecutor initialised() {
		return taskExecutor(ThreadPoolTaskExecutor::initialize);
	}

}
