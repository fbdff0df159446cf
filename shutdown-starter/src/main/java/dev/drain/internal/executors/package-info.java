/**
 * Executor beans, their pools, and the periodic tasks on them.
 */
@NullMarked
package dev.drain.internal.executors;

import org.jspecify.annotations.NullMarked;
