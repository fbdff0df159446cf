/**
 * The drain's support for Spring Data Redis.
 */
@NullMarked
package dev.drain.internal.library.redis;

import org.jspecify.annotations.NullMarked;
