/**
 * The drain's support for Flowable.
 */
@NullMarked
package dev.drain.internal.library.flowable;

import org.jspecify.annotations.NullMarked;
