package dev.drain.internal.library.sqs;

import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

import io.awspring.cloud.sqs.listener.AbstractMessageListenerContainer;
import io.awspring.cloud.sqs.listener.ContainerOptions;
import io.awspring.cloud.sqs.listener.acknowledgement.handler.AcknowledgementMode;
import io.awspring.cloud.sqs.listener.interceptor.AsyncMessageInterceptor;
import org.jspecify.annotations.Nullable;

import org.springframework.messaging.Message;
import org.springframework.util.Assert;

import dev.drain.internal.adapter.AdapterSupport;
import dev.drain.internal.adapter.OwnLimit;

/**
 * The messages that one container has in progress.
 *
 * @param <T> the type of payload
 */
final class SqsMessages<T> implements AsyncMessageInterceptor<T> {

	static final Duration DEFAULT_LIMIT = Duration.ofSeconds(20);

	private static final Duration DEFAULT_ACKNOWLEDGEMENT_INTERVAL = Duration.ofSeconds(1);

	private final AbstractMessageListenerContainer<T, ?, ?> container;

	private final AdapterSupport support;

	private final AtomicInteger inProgress = new AtomicInteger();

	private final Set<Thread> threads = Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

	private volatile Instant lastFinished = Instant.EPOCH.minus(OwnLimit.NONE);

	private volatile boolean cut;

	private SqsMessages(AbstractMessageListenerContainer<T, ?, ?> container, AdapterSupport support) {
		this.container = container;
		this.support = support;
	}

	static <T> SqsMessages<T> watch(AbstractMessageListenerContainer<T, ?, ?> container, AdapterSupport support) {
		SqsMessages<T> messages = new SqsMessages<>(container, support);
		container.addMessageInterceptor(messages);
		return messages;
	}

	@Override
	public CompletableFuture<Message<T>> intercept(Message<T> message) {
		noteReceived(1);
		return CompletableFuture.completedFuture(message);
	}

	@Override
	public CompletableFuture<Collection<Message<T>>> intercept(Collection<Message<T>> messages) {
		noteReceived(messages.size());
		return CompletableFuture.completedFuture(messages);
	}

	private void noteReceived(int count) {
		this.inProgress.addAndGet(count);
		this.threads.add(Thread.currentThread());
	}

	@Override
	public CompletableFuture<Void> afterProcessing(Message<T> message, @Nullable Throwable failure) {
		return afterProcessing(List.of(message), failure);
	}

	// It is called for a message that an earlier interceptor has refused, too
	@Override
	public CompletableFuture<Void> afterProcessing(Collection<Message<T>> messages, @Nullable Throwable failure) {
		noteActivity();
		this.inProgress.updateAndGet((count) -> Math.max(count - messages.size(), 0));
		return CompletableFuture.allOf();
	}

	int inProgress() {
		return this.inProgress.get();
	}

	/**
	 * Return the threads that messages have arrived on, where a blocking listener runs
	 * too.
	 */
	List<Thread> threads() {
		return List.copyOf(this.threads);
	}

	Duration configuredWait() {
		Duration limit = this.container.getContainerOptions().getListenerShutdownTimeout();
		return limit.equals(DEFAULT_LIMIT) ? Duration.ZERO : limit;
	}

	void stop() {
		if (this.container.isRunning() && SqsLibrary.SOURCES.of(this.container) instanceof Collection<?> sources) {
			sources.forEach((source) -> SqsPermits.install(source, this, this.support));
		}
		this.container.stop();
		Assert.state(!this.cut && inProgress() == 0, () -> "The container " + this.container.getId()
				+ " still had work in progress after its own wait. Raise its listenerShutdownTimeout, or leave that unset");
	}

	boolean areAcknowledgedByHand() {
		return this.container.getContainerOptions().getAcknowledgementMode() == AcknowledgementMode.MANUAL;
	}

	void noteActivity() {
		this.lastFinished = this.support.now();
	}

	void noteCut() {
		this.cut = true;
	}

	Duration untilAcknowledged() {
		ContainerOptions<?, ?> options = this.container.getContainerOptions();
		Duration interval = Objects.requireNonNullElse(options.getAcknowledgementInterval(),
				DEFAULT_ACKNOWLEDGEMENT_INTERVAL);
		Duration left = Duration.between(this.support.now(), this.lastFinished.plus(interval).plusMillis(100));
		return left.isNegative() ? Duration.ZERO : left;
	}

}
