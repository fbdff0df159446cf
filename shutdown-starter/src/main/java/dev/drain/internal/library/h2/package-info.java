/**
 * The drain's support for H2.
 */
@NullMarked
package dev.drain.internal.library.h2;

import org.jspecify.annotations.NullMarked;
