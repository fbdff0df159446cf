/**
 * An order service that loses nothing when it is stopped.
 */
@NullMarked
package dev.drain.sample;

import org.jspecify.annotations.NullMarked;
