/**
 * Internal. Drains executors, schedulers, message listeners and jobs.
 */
@NullMarked
package dev.drain.internal.workers;

import org.jspecify.annotations.NullMarked;
