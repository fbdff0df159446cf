package dev.drain.load;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;

import dev.drain.stores.ServerProcess;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Stack;
import dev.drain.threads.Companion;
import dev.drain.threads.Way;

/**
 * How an application runs its work, and what stands beside that.
 *
 * @param ways the ways, which take the orders in turn
 * @param companions the loops, feeders and hooks
 */
record Shape(Set<Way> ways, Set<Companion> companions) {

	static Shape draw(SplittableRandom random) {
		List<Way> available = Way.available().toList();
		Set<Way> ways = EnumSet.noneOf(Way.class);
		random.ints(random.nextInt(1, 4), 0, available.size()).mapToObj(available::get).forEach((way) -> {
			// An application has one executor for its @Async methods
			if (!isAsync(way) || ways.stream().noneMatch(Shape::isAsync)) {
				ways.add(way);
			}
		});
		Set<Companion> companions = EnumSet.noneOf(Companion.class);
		random.ints(random.nextInt(3), 0, Companion.values().length)
			.forEach((i) -> companions.add(Companion.values()[i]));
		if (ways.contains(Way.ASYNC_SUBCLASS)) {
			// It would take that executor's only thread
			companions.remove(Companion.ASYNC_POLL_LOOP);
		}
		return new Shape(ways, companions);
	}

	private static boolean isAsync(Way way) {
		return way.name().startsWith("ASYNC");
	}

	ForkedApp.Builder fork(ServerProcess postgres, Stack server) {
		Stream<Class<?>> sources = Stream.concat(this.ways.stream().map((way) -> way.source),
				this.companions.stream().map((companion) -> companion.source));
		return OrderService
			.fork(postgres, server,
					Stream.concat(Stream.of(Faults.class, Flush.class), sources).toArray(Class<?>[]::new))
			.with(Stack.REACTOR, Stack.KOTLIN)
			.properties("millis=2",
					"spring.task.execution.mode=" + (this.ways.contains(Way.ASYNC_BOOT) ? "force" : "auto"));
	}

	/**
	 * Return whether a companion is one that the drain never vouches for.
	 */
	boolean isUnsure() {
		return this.companions.stream().anyMatch((companion) -> companion.exitCode != 0);
	}

}
