package dev.drain.internal.adapter;

import java.util.Collection;
import java.util.ConcurrentModificationException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

/**
 * A thread that belongs to a container.
 *
 * @param thread the thread
 * @param listenerFrame the library's method that is on its stack while it handles a
 * message
 */
public record ConsumerThread(Thread thread, Frame listenerFrame) {

	/**
	 * Read the threads of a container that keeps its consumers in a private set.
	 * @param container the container
	 * @param consumers the set
	 * @param thread the field of a consumer that holds its thread
	 * @param listenerFrame see {@link #listenerFrame()}
	 * @return the threads
	 */
	public static Stream<ConsumerThread> in(Object container, ReflectedMember consumers, ReflectedMember thread,
			Frame listenerFrame) {
		return Stream.of(copyOf(consumers.of(container, Collection.class)))
			.map((consumer) -> thread.of(consumer, Thread.class))
			.filter(Objects::nonNull)
			.map((found) -> new ConsumerThread(found, listenerFrame));
	}

	private static Object[] copyOf(@Nullable Collection<?> consumers) {
		try {
			return (consumers != null) ? consumers.toArray() : new Object[0];
		}
		catch (ConcurrentModificationException | IndexOutOfBoundsException ex) {
			// The set is read without its lock, which a frozen broker can hold up
			return copyOf(consumers);
		}
	}

	public static List<Thread> busyAmong(List<ConsumerThread> consumers) {
		return consumers.stream().filter(ConsumerThread::isBusy).map(ConsumerThread::thread).toList();
	}

	public boolean isBusy() {
		return this.listenerFrame.isOnTheStackOf(this.thread);
	}

}
