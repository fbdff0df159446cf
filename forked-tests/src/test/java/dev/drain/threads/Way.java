package dev.drain.threads;

import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;

import kotlin.Unit;
import kotlinx.coroutines.BuildersKt;
import kotlinx.coroutines.CoroutineStart;
import kotlinx.coroutines.Dispatchers;
import kotlinx.coroutines.GlobalScope;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.core.task.TaskExecutor;
import org.springframework.core.task.VirtualThreadTaskExecutor;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.AsyncConfigurer;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;

/**
 * The ways in which applications run work. Each is a configuration that declares a
 * {@link Dispatch}.
 */
public enum Way {

	ASYNC_FALLBACK(Fallback.class), ASYNC_BOOT(AsyncCalls.class), ASYNC_CONFIGURER(Configurer.class),
	ASYNC_WRAPPED(Wrapped.class), ASYNC_SUBCLASS(Subclassed.class), ASYNC_VIRTUAL_PROXY(VirtualProxy.class),
	POOL_BEAN(PoolBean.class), SINGLE_THREAD_BEAN(SingleThreadBean.class), FORK_JOIN_BEAN(ForkJoinBean.class),
	SCHEDULER_BEAN(SchedulerBean.class), VIRTUAL_BEAN(VirtualBean.class), RUN_ASYNC(RunAsync.class),
	COMMON_POOL(CommonPool.class), NEW_THREAD(NewThread.class), POOL_IN_FIELD(PoolInField.class),
	CONSUMER_THREAD(ConsumerThread.class), TIMER(OnTimer.class), VIRTUAL_PRIVATE(VirtualPrivate.class),
	REACTOR(OnReactor.class), KOTLIN(Coroutines.class);

	public final Class<?> source;

	Way(Class<?> source) {
		this.source = source;
	}

	public static Stream<Way> available() {
		return Stream.of(values()).filter((way) -> !way.name().contains("VIRTUAL") || ForkedApp.hasVirtualThreads());
	}

	public static ExecutorService virtualThreadPerTask() {
		return (ExecutorService) ReflectionUtils
			.invokeMethod(ClassUtils.getMethod(Executors.class, "newVirtualThreadPerTaskExecutor"), null);
	}

	private static ThreadPoolTaskExecutor initialised() {
		ThreadPoolTaskExecutor executor = new ThreadPoolTaskExecutor();
		executor.setCorePoolSize(2);
		executor.initialize();
		return executor;
	}

	@EnableAsync
	static class AsyncCalls implements Dispatch {

		@Override
		@Async
		public void run(Runnable work) {
			work.run();
		}

	}

	/**
	 * With two executors to choose from, Spring makes a third.
	 */
	@EnableScheduling
	@Import(AsyncCalls.class)
	static class Fallback {

		@Bean
		ThreadPoolTaskExecutor reports() {
			return new ThreadPoolTaskExecutor();
		}

	}

	@Import(AsyncCalls.class)
	static class Configurer implements AsyncConfigurer {

		@Override
		public Executor getAsyncExecutor() {
			return initialised();
		}

	}

	@Import(AsyncCalls.class)
	static class Wrapped {

		@Bean
		Executor taskExecutor() {
			return new Guarded(initialised());
		}

	}

	/**
	 * A wrapper as JHipster generates one.
	 */
	record Guarded(ThreadPoolTaskExecutor executor) implements TaskExecutor, DisposableBean {

		@Override
		public void execute(Runnable task) {
			this.executor.execute(() -> task.run());
		}

		@Override
		public void destroy() {
			this.executor.destroy();
		}

	}

	@Import(AsyncCalls.class)
	static class Subclassed {

		@Bean
		Executor taskExecutor() {
			return new ThreadPoolTaskExecutor() {
				private final String executor = "hides Spring's";

			};
		}

	}

	@Import(AsyncCalls.class)
	static class VirtualProxy {

		@Bean
		Executor taskExecutor() {
			return (Executor) new ProxyFactory(new VirtualThreadTaskExecutor()).getProxy();
		}

	}

	static class PoolBean {

		@Bean
		ExecutorService fixedPool() {
			return Executors.newFixedThreadPool(2);
		}

		@Bean
		Dispatch onFixedPool(@Qualifier("fixedPool") Executor executor) {
			return executor::execute;
		}

	}

	static class SingleThreadBean {

		@Bean
		ExecutorService singleThread() {
			return Executors.newSingleThreadExecutor();
		}

		@Bean
		Dispatch onSingleThread(@Qualifier("singleThread") Executor executor) {
			return executor::execute;
		}

	}

	static class ForkJoinBean {

		@Bean
		ExecutorService forkJoinPool() {
			return new ForkJoinPool(2);
		}

		@Bean
		Dispatch onForkJoinPool(@Qualifier("forkJoinPool") Executor executor) {
			return executor::execute;
		}

	}

	static class SchedulerBean {

		@Bean
		ThreadPoolTaskScheduler scheduler() {
			return new ThreadPoolTaskScheduler();
		}

		@Bean
		Dispatch onScheduler(@Qualifier("scheduler") Executor executor) {
			return executor::execute;
		}

	}

	static class VirtualBean {

		@Bean
		ExecutorService virtualThreads() {
			return virtualThreadPerTask();
		}

		@Bean
		Dispatch onVirtualThreads(@Qualifier("virtualThreads") Executor executor) {
			return executor::execute;
		}

	}

	static class RunAsync {

		@Bean
		Dispatch runAsync() {
			return CompletableFuture::runAsync;
		}

	}

	static class CommonPool {

		@Bean
		Dispatch commonPool() {
			return ForkJoinPool.commonPool()::execute;
		}

	}

	static class NewThread {

		@Bean
		Dispatch newThread() {
			return (work) -> new Thread(work).start();
		}

	}

	static class PoolInField {

		private final ExecutorService pool = Executors.newFixedThreadPool(2);

		@Bean
		Dispatch poolInField() {
			return this.pool::execute;
		}

	}

	static class ConsumerThread {

		private final BlockingQueue<Runnable> queue = new LinkedBlockingQueue<>();

		@Bean
		Dispatch consumerThread() {
			Fixtures.daemon("consumer", () -> {
				while (true) {
					this.queue.take().run();
				}
			});
			return this.queue::add;
		}

	}

	static class OnTimer {

		private final Timer timer = new Timer(true);

		@Bean
		Dispatch timer() {
			return (work) -> this.timer.schedule(new TimerTask() {
				@Override
				public void run() {
					work.run();
				}
			}, 0);
		}

	}

	static class VirtualPrivate {

		@Bean
		Dispatch virtualPrivate() {
			return virtualThreadPerTask()::execute;
		}

	}

	static class OnReactor {

		@Bean
		Dispatch reactor() {
			return (work) -> Mono.fromRunnable(work).subscribeOn(Schedulers.boundedElastic()).subscribe();
		}

	}

	static class Coroutines {

		@Bean
		Dispatch coroutines() {
			return (work) -> BuildersKt.launch(GlobalScope.INSTANCE, Dispatchers.getIO(), CoroutineStart.DEFAULT,
					(scope, continuation) -> {
						work.run();
						return Unit.INSTANCE;
					});
		}

	}

}
