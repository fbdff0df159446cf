/**
 * Signals, shutdown hooks, the exit and the clock, real and nulled.
 */
@NullMarked
package dev.drain.internal.process;

import org.jspecify.annotations.NullMarked;
