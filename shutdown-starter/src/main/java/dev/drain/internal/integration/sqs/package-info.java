/**
 * Spring AMQP.
 */
@NullMarked
package dev.drain.internal.integration.sqs;

import org.jspecify.annotations.NullMarked;
