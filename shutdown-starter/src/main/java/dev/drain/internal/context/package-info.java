/**
 * Computes a plan of steps from the beans of a context, and takes them.
 */
@NullMarked
package dev.drain.internal.context;

import org.jspecify.annotations.NullMarked;
