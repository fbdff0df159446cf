/**
 * The drain's support for RabbitMQ.
 */
@NullMarked
package dev.drain.internal.library.rabbit;

import org.jspecify.annotations.NullMarked;
