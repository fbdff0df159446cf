package dev.drain.internal.support;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;

import org.jspecify.annotations.Nullable;

/**
 * A lock-free bag of work in flight. Adding takes a free slot, starting from one that
 * depends on the thread, so threads seldom meet. The slots grow to fit the peak.
 *
 * @param <T> the type of work
 */
public final class InFlight<T> {

	private static final int PROBES = 8;

	/**
	 * Slots to a cache line, so that two threads' first choices do not share one.
	 */
	private static final int SPREAD = 16;

	private static final int FIRST_SIZE = 1024;

	/**
	 * It has no slots, so a bag that has never been used costs nothing to list.
	 */
	private final Segment<T> head = new Segment<>(0);

	/**
	 * Add work.
	 * @param work the work
	 * @return an action that removes it, and does nothing if repeated
	 */
	public Runnable add(T work) {
		int start = System.identityHashCode(Thread.currentThread()) * SPREAD;
		for (Segment<T> segment = this.head.next();; segment = segment.next()) {
			AtomicReferenceArray<@Nullable T> slots = segment.slots;
			for (int probe = 0; probe < PROBES; probe++) {
				int index = start & (slots.length() - 1);
				if (slots.get(index) == null && slots.compareAndSet(index, null, work)) {
					return () -> slots.compareAndSet(index, work, null);
				}
				// One event loop can have thousands of requests in flight
				start = ThreadLocalRandom.current().nextInt();
			}
		}
	}

	/**
	 * Return the work. What is added or removed meanwhile may or may not be in it.
	 * @return a copy, in no order
	 */
	public List<T> list() {
		List<T> list = new ArrayList<>();
		for (Segment<T> segment = this.head; segment != null; segment = segment.next.get()) {
			for (int i = 0; i < segment.slots.length(); i++) {
				T work = segment.slots.get(i);
				if (work != null) {
					list.add(work);
				}
			}
		}
		return list;
	}

	private static final class Segment<T> {

		private final AtomicReferenceArray<@Nullable T> slots;

		private final AtomicReference<@Nullable Segment<T>> next = new AtomicReference<>();

		Segment(int size) {
			this.slots = new AtomicReferenceArray<>(size);
		}

		Segment<T> next() {
			if (this.next.get() == null) {
				this.next.compareAndSet(null, new Segment<>(Math.max(2 * this.slots.length(), FIRST_SIZE)));
			}
			return Objects.requireNonNull(this.next.get());
		}

	}

}
