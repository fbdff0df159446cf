/**
 * Counts the pools, looks at the threads, and decides what is awaited.
 */
@NullMarked
package dev.drain.internal.threads;

import org.jspecify.annotations.NullMarked;
