package dev.drain;

import java.lang.management.ManagementFactory;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

import io.micrometer.context.ContextRegistry;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.Disposable;
import reactor.core.publisher.BaseSubscriber;
import reactor.core.publisher.Hooks;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoOperator;
import reactor.core.publisher.Operators;
import reactor.core.publisher.Sinks;
import reactor.util.context.Context;

import org.springframework.context.event.EventListener;
import org.springframework.context.event.SimpleApplicationEventMulticaster;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.test.util.ReflectionTestUtils;

import dev.drain.internal.pending.ReactorInternals;
import dev.drain.testing.Fixtures;
import dev.drain.testing.NulledApp;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * The hook that watches Reactor leaves it as it is, and leaves nothing behind.
 */
class ReactorTests {

	@AutoClose
	private final NulledApp app = new NulledApp();

	private final Sinks.Empty<Void> answer = Sinks.empty();

	// Before too, since another test may have left a context open
	@BeforeEach
	@AfterEach
	void resetHooks() {
		Hooks.disableAutomaticContextPropagation();
		Hooks.resetOnLastOperator();
	}

	@Test
	void subscriptionIsAwaitedBesideContextPropagationWhichStillWorks() throws Exception {
		ThreadLocal<String> tenant = new ThreadLocal<>();
		ContextRegistry.getInstance().registerThreadLocalAccessor("tenant", tenant);
		Hooks.enableAutomaticContextPropagation();
		this.app.disposable("outbox", this.app.note("outbox")).start();
		this.answer.asMono()
			.then(Mono.fromRunnable(() -> this.app.record(tenant.get())))
			.contextWrite(Context.of("tenant", "acme"))
			.subscribe();
		// Reactor wraps the subscriber of an operator that is not its own
		new MonoOperator<Void, Void>(this.answer.asMono()) {
			@Override
			public void subscribe(CoreSubscriber<? super Void> subscriber) {
				this.source.subscribe(subscriber);
			}
		}.subscribe();
		assertThat(pending()).isEqualTo(2);
		assertThat(signalAndAnswer()).isZero();
		assertThat(this.app.events()).containsExactly("acme", "outbox");
	}

	@Test
	void subscriptionIsAwaitedBesideAnotherHook() throws Exception {
		AtomicInteger wrapped = wrapEverySubscriber();
		this.app.start();
		this.answer.asMono().subscribe();
		assertThat(wrapped).hasValue(1);
		assertThat(signalAndAnswer()).isZero();
	}

	@Test
	void subscriberOfAnotherShapeLeavesTheCallAloneAndRulesOutExitCodeZero() throws Exception {
		this.app.start();
		// It passes for one of the wrappers of context propagation, but has no subscriber
		// inside
		Object wrapper = ReflectionTestUtils.getField(ReactorInternals.class, "MONO_WRAPPER");
		Object owner = ReflectionTestUtils.getField(wrapper, "owner");
		ReflectionTestUtils.setField(wrapper, "owner", (Supplier<?>) () -> Optional.of(Disposable.class));
		try {
			this.answer.asMono().subscribe(null, null, this.app.note("completed"));
			this.answer.tryEmitEmpty();
		}
		finally {
			ReflectionTestUtils.setField(wrapper, "owner", owner);
		}
		assertThat(this.app.events()).containsExactly("completed");
		assertThat(this.app.sigterm().exits.awaitCode(Fixtures.TIMEOUT)).isEqualTo(143);
		assertThat(this.app.summary()).contains("Not watched: Reactor's subscriptions");
	}

	@Test
	void hookThatHidesSubscribersRulesOutExitCodeZero() throws Exception {
		this.app.start();
		wrapEverySubscriber();
		this.answer.asMono().subscribe();
		assertThat(this.app.sigterm().exits.awaitCode(Fixtures.TIMEOUT)).isEqualTo(143);
		assertThat(this.app.summary()).contains("Cannot vouch for reactorSubscriptions");
	}

	@Test
	void subscriptionThatIsOlderThanTheTimeoutIsLeftRunning() throws Exception {
		this.app.start();
		this.answer.asMono().subscribe();
		assertThat(this.app.advance(26_000).sigterm().exits.awaitCode(Fixtures.TIMEOUT)).isZero();
		assertThat(this.app.summary()).contains("Left running: 1 subscription from dev.drain.ReactorTests");
	}

	@Test
	void hangReportNamesTheLineThatSubscribed() {
		this.app.start();
		this.answer.asMono().subscribe();
		assertThat(this.app.sigterm().advance(1_000).sigterm().exits.codes()).containsExactly(1);
		assertThat(this.app.log())
			.anyMatch((line) -> line.startsWith("Gave up on reactorSubscriptions (workers)") && line
				.contains("from dev.drain.ReactorTests.hangReportNamesTheLineThatSubscribed(ReactorTests.java:"));
		assertThat(Operators.onLastAssembly(Mono.never())).as("the hook has gone").isSameAs(Mono.never());
	}

	@Test
	void methodReferenceThatALibraryCallsIsAwaitedAndNamedByItsClass() throws Exception {
		this.app.start();
		CompletableFuture.supplyAsync(this.answer.asMono()::subscribe, new SimpleAsyncTaskExecutor()).join();
		this.app.sigterm().advance(9_000);
		assertThat(this.app.exits.awaitCode(Fixtures.TIMEOUT)).isEqualTo(143);
		assertThat(this.app.summary()).contains("1 subscription from a method reference in dev.drain.ReactorTests");
	}

	@Test
	void listenerThatAnotherThreadCallsIsAwaited() throws Exception {
		SimpleApplicationEventMulticaster multicaster = new SimpleApplicationEventMulticaster();
		this.app.bean("applicationEventMulticaster", multicaster).bean("listener", new Listener(this.answer)).start();
		multicaster.setTaskExecutor((task) -> CompletableFuture.runAsync(task, new SimpleAsyncTaskExecutor()).join());
		this.app.context.publishEvent("ordered");
		multicaster.setTaskExecutor(null);
		assertThat(pending()).isOne();
		assertThat(signalAndAnswer()).isZero();
	}

	@Test
	void chainIsAwaitedAfterItsFutureHasTimedOut() throws Exception {
		this.app.start();
		this.answer.asMono().toFuture().completeOnTimeout(null, 1, TimeUnit.MILLISECONDS).join();
		this.answer.asMono().toFuture().cancel(true);
		assertThat(pending()).isOne();
		assertThat(signalAndAnswer()).isZero();
	}

	@Test
	void ignoredSubscriptionsAreNotTracked() throws Exception {
		this.app.properties("drain.ignore=reactorSubscriptions").start();
		this.answer.asMono().subscribe();
		assertThat(pending()).isZero();
		assertThat(this.app.sigterm().exits.awaitCode(Fixtures.TIMEOUT)).isZero();
	}

	@Test
	void heapStaysFlatOverAMillionSubscriptions() {
		this.app.start();
		long before = usedHeap();
		for (int i = 0; i < 1_000_000; i++) {
			Mono.never().subscribe().dispose();
		}
		// One entry takes over 100 bytes
		assertThat(usedHeap() - before).isLessThan(10_000_000);
	}

	@Test
	void hookGoesWithItsContextAndTheNextContextHasItsOwn() {
		Mono<Object> source = Mono.never();
		this.app.start();
		assertThat(Operators.onLastAssembly(source)).isNotSameAs(source);
		this.app.closeContext().join();
		assertThat(Operators.onLastAssembly(source)).isSameAs(source);
		try (NulledApp restarted = new NulledApp().start()) {
			Disposable subscription = source.subscribe();
			assertThat(pending(restarted)).isOne();
			subscription.dispose();
		}
	}

	private int signalAndAnswer() throws InterruptedException {
		assertThat(this.app.sigterm().exits.codes()).isEmpty();
		this.answer.tryEmitEmpty();
		return this.app.exits.awaitCode(Fixtures.TIMEOUT);
	}

	private int pending() {
		return pending(this.app);
	}

	private static int pending(NulledApp app) {
		return app.context.getBean(Drain.class)
			.snapshot()
			.work()
			.stream()
			.filter((work) -> work.resource().equals("reactorSubscriptions"))
			.mapToInt(DrainSnapshot.Work::remaining)
			.sum();
	}

	private static long usedHeap() {
		ManagementFactory.getMemoryMXBean().gc();
		return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
	}

	private static AtomicInteger wrapEverySubscriber() {
		AtomicInteger wrapped = new AtomicInteger();
		Hooks.onLastOperator("other", Operators.lift((source, subscriber) -> {
			wrapped.incrementAndGet();
			return Operators.toCoreSubscriber(new BaseSubscriber<Object>() {
				@Override
				protected void hookOnSubscribe(Subscription subscription) {
					subscriber.onSubscribe(subscription);
				}

				@Override
				protected void hookOnComplete() {
					subscriber.onComplete();
				}
			});
		}));
		return wrapped;
	}

	record Listener(Sinks.Empty<Void> answer) {

		@EventListener(String.class)
		Mono<Void> onOrder() {
			return this.answer.asMono();
		}

	}

}
