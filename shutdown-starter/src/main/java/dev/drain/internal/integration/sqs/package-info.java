/**
 * The SQS listeners of Spring Cloud AWS.
 */
@NullMarked
package dev.drain.internal.integration.sqs;

import org.jspecify.annotations.NullMarked;
