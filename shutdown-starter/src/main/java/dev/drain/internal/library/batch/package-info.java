/**
 * The drain's support for Spring Batch.
 */
@NullMarked
package dev.drain.internal.library.batch;

import org.jspecify.annotations.NullMarked;
