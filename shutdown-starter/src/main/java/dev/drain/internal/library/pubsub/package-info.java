/**
 * The drain's support for Google Pub/Sub.
 */
@NullMarked
package dev.drain.internal.library.pubsub;

import org.jspecify.annotations.NullMarked;
