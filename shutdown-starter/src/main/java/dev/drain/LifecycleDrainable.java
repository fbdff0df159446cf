package dev.drain;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;

import org.springframework.context.Lifecycle;
import org.springframework.context.SmartLifecycle;

/**
 * Drains a bean by stopping it.
 *
 * @param bean the bean
 */
record LifecycleDrainable(Lifecycle bean) implements Drainable {

	@Override
	public DrainTurn drainTurn() {
		return DrainTurn.WITH_INTAKE;
	}

	@Override
	public void drain(Duration timeLeft) throws InterruptedException {
		if (!this.bean.isRunning()) {
			return;
		}
		if (this.bean instanceof SmartLifecycle smart) {
			CountDownLatch stopped = new CountDownLatch(1);
			smart.stop(stopped::countDown);
			stopped.await();
		}
		else {
			this.bean.stop();
		}
	}

}
