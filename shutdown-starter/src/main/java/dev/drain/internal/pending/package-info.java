/**
 * Work that holds no thread: timers, Reactor subscriptions and coroutines.
 */
@NullMarked
package dev.drain.internal.pending;

import org.jspecify.annotations.NullMarked;
