/**
 * The deadline, the limits and the exit code. Knows nothing of beans or libraries.
 */
@NullMarked
package dev.drain.internal.engine;

import org.jspecify.annotations.NullMarked;
