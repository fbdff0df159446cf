/**
 * Spring for Apache Kafka.
 */
@NullMarked
package dev.drain.internal.integration.kafka;

import org.jspecify.annotations.NullMarked;
