/**
 * Internal. Drains executors and schedulers.
 */
@NullMarked
package dev.drain.internal.workers;

import org.jspecify.annotations.NullMarked;
