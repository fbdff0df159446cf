/**
 * The drain's support for Camel.
 */
@NullMarked
package dev.drain.internal.library.camel;

import org.jspecify.annotations.NullMarked;
