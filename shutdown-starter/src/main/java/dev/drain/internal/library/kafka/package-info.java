/**
 * The drain's support for Kafka.
 */
@NullMarked
package dev.drain.internal.library.kafka;

import org.jspecify.annotations.NullMarked;
