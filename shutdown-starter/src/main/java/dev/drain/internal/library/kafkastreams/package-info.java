/**
 * The drain's support for Kafka Streams.
 */
@NullMarked
package dev.drain.internal.library.kafkastreams;

import org.jspecify.annotations.NullMarked;
