package dev.drain.projects;

import org.apache.rocketmq.spring.core.RocketMQListener;

import dev.drain.testing.Fixtures;
import dev.drain.testing.Ledger;

// A message outlasts the 1 s after which RocketMQ interrupts it
abstract class SlowListener implements RocketMQListener<String> {

	@Override
	public void onMessage(String message) {
		Runnable job = Ledger.job(message, 3000);
		Fixtures.event("handling");
		job.run();
	}

}
