/**
 * The drain's support for Dubbo.
 */
@NullMarked
package dev.drain.internal.library.dubbo;

import org.jspecify.annotations.NullMarked;
