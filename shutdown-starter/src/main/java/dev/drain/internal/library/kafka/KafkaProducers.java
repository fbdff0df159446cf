package dev.drain.internal.library.kafka;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.ProducerFactory;
import org.springframework.util.Assert;

import dev.drain.DrainBacklog;
import dev.drain.DrainGroup;
import dev.drain.DrainTurn;
import dev.drain.Drainable;
import dev.drain.internal.adapter.AdapterSupport;
import dev.drain.internal.adapter.OwnLimit;

/**
 * Kafka's producers. Closing one flushes it, but drops what is unsent at its close
 * timeout and says nothing.
 */
final class KafkaProducers implements Drainable {

	private final DefaultKafkaProducerFactory<?, ?> factory;

	private final AdapterSupport support;

	private volatile @Nullable Thread closer;

	KafkaProducers(DefaultKafkaProducerFactory<?, ?> factory, AdapterSupport support) {
		this.factory = factory;
		this.support = support;
	}

	@Override
	public DrainGroup group() {
		return DrainGroup.STORES;
	}

	@Override
	public DrainTurn drainTurn() {
		return DrainTurn.AT_STOP;
	}

	// Spring closes them in a stop() that it does not limit
	@Override
	public Duration drainLimit(Duration phase) {
		return Collections.max(List.of(phase, this.factory.getPhysicalCloseTimeout().plusSeconds(1)));
	}

	@Override
	public Duration configuredDrainWait() {
		return OwnLimit.longest(Stream.of(this.factory.getPhysicalCloseTimeout().toMillis()),
				ProducerFactory.DEFAULT_PHYSICAL_CLOSE_TIMEOUT.toMillis());
	}

	@Override
	public void stopIntake() {
		if (this.support.isProcessEnding()
				&& this.factory.getPhysicalCloseTimeout().equals(ProducerFactory.DEFAULT_PHYSICAL_CLOSE_TIMEOUT)) {
			this.factory.setPhysicalCloseTimeout((int) OwnLimit.LIFTED.toSeconds());
		}
	}

	@Override
	public void drain(Duration timeLeft) {
		this.closer = Thread.currentThread();
		long limit = this.factory.getPhysicalCloseTimeout().toNanos();
		long start = System.nanoTime();
		this.factory.stop();
		Assert.state(limit == 0 || System.nanoTime() - start < limit,
				"Its physicalCloseTimeout ran out, and what was unsent has been dropped. "
						+ "Check that the broker is reachable, or raise that timeout");
	}

	@Override
	public DrainBacklog drainBacklog() {
		return new DrainBacklog(1, "is sending its last records", Stream.ofNullable(this.closer).toList());
	}

}
