package dev.drain;

import java.util.Collections;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.annotation.Bean;
import org.springframework.context.event.EventListener;
import org.springframework.core.task.VirtualThreadTaskExecutor;
import org.springframework.core.task.support.TaskExecutorAdapter;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.security.concurrent.DelegatingSecurityContextExecutorService;

import dev.drain.testing.EveryCase;
import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Launcher;
import dev.drain.testing.Quick;
import dev.drain.testing.Stack;
import dev.drain.testing.WithPool;
import dev.drain.threads.Way;

import static dev.drain.testing.Fixtures.event;
import static dev.drain.testing.Fixtures.passGate;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * {@code @Async} methods in a real JVM, on every kind of executor that it has.
 */
class ExecutorsIT {

	static Stream<Kind> kinds() {
		return Stream.of(Kind.values())
			.filter((kind) -> kind == Kind.BOOT || Boolean.getBoolean("forked.virtual-threads"));
	}

	@ParameterizedTest
	@MethodSource("kinds")
	@Quick
	@EveryCase
	void runningQueuedAndFollowUpTasksFinishBeforeTheStoresClose(Kind kind) throws Exception {
		try (ForkedApp app = kind.fork(Chains.class).start()) {
			app.awaitEvent("at task").sigterm().awaitEvent("workers began");
			// A follow-up that came at once might be ahead of a shutdown
			Fixtures.work(500);
			assertThat(app.open("task").assertExit(0).events()).filteredOn((event) -> event.matches("done|pool closed"))
				.hasSize(Chains.COUNT * Chains.LENGTH + 1)
				.endsWith("pool closed");
		}
	}

	@Test
	@EnabledIfSystemProperty(named = "forked.virtual-threads", matches = "true")
	void virtualThreadsKeepTheirDecoratorAndTheirNames() throws Exception {
		try (ForkedApp adapted = ForkedApp.of(AdaptedVirtual.class, Chains.class).start();
				ForkedApp named = ForkedApp.of(SpringVirtual.class, Chains.class).start()) {
			assertThat(adapted.open("task").sigterm().assertExit(0).events()).contains("decorated");
			assertThat(named.open("task").sigterm().assertExit(0).events()).contains("thread mine-10");
		}
	}

	@ParameterizedTest
	@MethodSource("kinds")
	@EveryCase
	void backlogThatDoesNotFitIsCountedAndInterrupted(Kind kind) throws Exception {
		try (ForkedApp app = kind.fork(Chains.class)
			.properties("drain.groups.workers.timeout=1s", "drain.groups.stores.timeout=2s")
			.start()) {
			app.awaitEvent("at task").sigterm().assertExit(1);
			assertThat(app.output())
				.containsPattern("Gave up on \\w+ \\(workers\\).* it has (20 running|8 running, 12 queued)")
				.contains("Fixtures.passGate");
			// A VirtualThreadTaskExecutor has no means to interrupt
			assertThat(app.events()).contains((kind != Kind.SPRING) ? "interrupted at task" : "at task", "pool closed");
		}
	}

	@ParameterizedTest
	@MethodSource("kinds")
	@EveryCase
	void taskThatCallsExitIsNotAwaited(Kind kind) throws Exception {
		try (ForkedApp app = kind.fork(Exit.class).start()) {
			assertThat(app.open("exit").assertExit(3).events()).contains("pool closed");
		}
	}

	@Test
	void taskQueuedBehindOneThatCallsExitOnASingleThreadIsAFailure() throws Exception {
		try (ForkedApp app = ForkedApp.of(SingleThread.class, Exit.class).start()) {
			assertThat(app.open("exit").assertExit(1).output()).contains("has 1 queued behind it");
		}
	}

	enum Kind {

		BOOT(BootsExecutor.class), PLAIN(PlainVirtual.class), ADAPTED(AdaptedVirtual.class),
		SPRING(SpringVirtual.class), SECURED(SecuredVirtual.class);

		private final Class<?> source;

		Kind(Class<?> source) {
			this.source = source;
		}

		ForkedApp.Builder fork(Class<?> tasks) {
			return ForkedApp.of(this.source, WithPool.class, tasks).with(Stack.SECURITY);
		}

	}

	static class BootsExecutor {

	}

	static class SingleThread {

		@Bean
		ExecutorService taskExecutor() {
			return Executors.newFixedThreadPool(1);
		}

		@Bean
		Launcher.AfterRun queue(ExecutorService executor) {
			return () -> executor.execute(() -> event("queued ran"));
		}

	}

	static class PlainVirtual {

		@Bean
		ExecutorService taskExecutor() {
			return Way.virtualThreadPerTask();
		}

	}

	static class AdaptedVirtual {

		@Bean
		TaskExecutorAdapter taskExecutor() {
			TaskExecutorAdapter adapter = new TaskExecutorAdapter(Way.virtualThreadPerTask());
			adapter.setTaskDecorator((task) -> () -> {
				event("decorated");
				task.run();
			});
			return adapter;
		}

	}

	static class SecuredVirtual {

		@Bean
		ExecutorService taskExecutor() {
			return new DelegatingSecurityContextExecutorService(Way.virtualThreadPerTask());
		}

	}

	static class SpringVirtual {

		@Bean
		VirtualThreadTaskExecutor taskExecutor() {
			return new VirtualThreadTaskExecutor("mine-");
		}

	}

	@EnableAsync
	static class Chains {

		static final int COUNT = 20;

		static final int LENGTH = 3;

		@Autowired
		private ObjectProvider<Chains> self;

		@Bean
		static Drainable witness() {
			return (timeLeft) -> event("workers began");
		}

		@Bean
		static Launcher.AfterRun submit(Chains chains) {
			return () -> Collections.nCopies(COUNT, LENGTH).forEach(chains::step);
		}

		@Async
		public void step(int left) {
			passGate("task");
			event("thread " + Thread.currentThread().getName());
			event("done");
			if (left > 1) {
				this.self.getObject().step(left - 1);
			}
		}

	}

	@EnableAsync
	static class Exit {

		@Async
		@EventListener(ApplicationReadyEvent.class)
		public void exit() {
			passGate("exit");
			System.exit(3);
		}

	}

}
