/**
 * The drain's support for RocketMQ.
 */
@NullMarked
package dev.drain.internal.library.rocketmq;

import org.jspecify.annotations.NullMarked;
