/**
 * Spring Batch.
 */
@NullMarked
package dev.drain.internal.integration.batch;

import org.jspecify.annotations.NullMarked;
