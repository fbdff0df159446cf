package dev.drain.internal.workers;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.ProducerFactory;
import org.springframework.util.Assert;

import dev.drain.DrainGroup;
import dev.drain.internal.policy.Backlog;
import dev.drain.internal.policy.Budget;
import dev.drain.internal.policy.Resource;

/**
 * Kafka's producers. Closing one flushes it, but drops what is unsent at its close
 * timeout and says nothing.
 */
final class KafkaProducers implements Resource {

	private final String name;

	private final DefaultKafkaProducerFactory<?, ?> factory;

	private final Workplace workplace;

	private final AtomicBoolean toBeClosed = new AtomicBoolean();

	KafkaProducers(String name, DefaultKafkaProducerFactory<?, ?> factory, Workplace workplace) {
		this.workplace = workplace;
		this.name = name;
		this.factory = factory;
	}

	@Override
	public String name() {
		return this.name;
	}

	@Override
	public DrainGroup group() {
		return DrainGroup.STORES;
	}

	// Spring closes them in a stop() that it does not limit
	@Override
	public Duration stockWait(Duration phase) {
		return Budget.max(phase, this.factory.getPhysicalCloseTimeout().plusSeconds(1));
	}

	/**
	 * The deadline takes the place of the default timeout. Under any other they are
	 * closed here, a moment before Spring would, to see whether it runs out.
	 */
	@Override
	public void seal() {
		if (this.workplace.progress().isProcessEnding()
				&& this.factory.getPhysicalCloseTimeout().equals(ProducerFactory.DEFAULT_PHYSICAL_CLOSE_TIMEOUT)) {
			this.factory.setPhysicalCloseTimeout((int) Workplace.NO_LIMIT.toSeconds());
		}
		else {
			this.toBeClosed.set(true);
		}
	}

	@Override
	public boolean isBusy() {
		return this.toBeClosed.get();
	}

	@Override
	public void drain(Duration timeLeft) {
		if (this.toBeClosed.getAndSet(false)) {
			long limit = this.factory.getPhysicalCloseTimeout().toNanos();
			long start = System.nanoTime();
			this.factory.reset();
			Assert.state(limit == 0 || System.nanoTime() - start < limit,
					"Its physicalCloseTimeout ran out, and what was unsent has been dropped");
		}
	}

	@Override
	public Backlog backlog() {
		return new Backlog(1, "is sending its last records", List.of());
	}

}
