/**
 * The drain's support for SQS.
 */
@NullMarked
package dev.drain.internal.library.sqs;

import org.jspecify.annotations.NullMarked;
