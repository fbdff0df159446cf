/**
 * Spring AMQP.
 */
@NullMarked
package dev.drain.internal.integration.rabbit;

import org.jspecify.annotations.NullMarked;
