/**
 * Overhears the logging system, for the failures that Spring only logs.
 */
@NullMarked
package dev.drain.internal.context.logs;

import org.jspecify.annotations.NullMarked;
