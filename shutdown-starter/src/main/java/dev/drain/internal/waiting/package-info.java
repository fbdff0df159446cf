/**
 * The wait for an application to become idle, and its forecast.
 */
@NullMarked
package dev.drain.internal.waiting;

import org.jspecify.annotations.NullMarked;
