/**
 * Internal. The properties and the wiring. Switch it off with
 * {@code drain.enabled=false}.
 */
@NullMarked
package dev.drain.autoconfigure;

import org.jspecify.annotations.NullMarked;
