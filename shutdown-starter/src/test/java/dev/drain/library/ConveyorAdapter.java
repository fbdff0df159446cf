package dev.drain.library;

import java.time.Duration;
import java.util.List;
import java.util.Map;

import dev.drain.DrainAdapter;
import dev.drain.DrainBacklog;
import dev.drain.DrainTurn;
import dev.drain.Drainable;

/**
 * Support for a library, written as a third party would: with {@code dev.drain} alone.
 */
class ConveyorAdapter implements DrainAdapter {

	@Override
	public Drainable adapt(String beanName, Object bean) {
		return (bean instanceof Conveyor conveyor) ? new Parcels(conveyor) : null;
	}

	@Override
	public void beforeStart(Object bean) {
		((Conveyor) bean).finishesOnStop = true;
	}

	record Parcels(Conveyor conveyor) implements Drainable {

		@Override
		public String drainName(String beanName) {
			return "parcels";
		}

		@Override
		public DrainTurn drainTurn() {
			return DrainTurn.WITH_INTAKE;
		}

		@Override
		public void onDrainStart() {
			this.conveyor.events.add("deregistered");
		}

		@Override
		public void drain(Duration timeLeft) throws InterruptedException {
			this.conveyor.stop();
			this.conveyor.delivered.await();
		}

		@Override
		public int remaining() {
			return (int) this.conveyor.delivered.getCount();
		}

		@Override
		public DrainBacklog drainBacklog() {
			return new DrainBacklog(remaining(), "has a parcel on the belt", List.of(), "Speed the belt up");
		}

		@Override
		public void onDrainGivenUp(boolean dropWork) {
			this.conveyor.events.add("given up, dropping " + dropWork);
		}

		@Override
		public Map<String, Long> drainTally() {
			return Map.of("parcel", 1 - this.conveyor.delivered.getCount());
		}

	}

}
