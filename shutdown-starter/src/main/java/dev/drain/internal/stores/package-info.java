/**
 * Internal. Knows the pools and clients that close last.
 */
@NullMarked
package dev.drain.internal.stores;

import org.jspecify.annotations.NullMarked;
