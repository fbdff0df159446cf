/**
 * The drain's support for Temporal.
 */
@NullMarked
package dev.drain.internal.library.temporal;

import org.jspecify.annotations.NullMarked;
