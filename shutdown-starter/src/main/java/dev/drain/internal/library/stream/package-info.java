/**
 * The drain's support for Spring Cloud Stream.
 */
@NullMarked
package dev.drain.internal.library.stream;

import org.jspecify.annotations.NullMarked;
