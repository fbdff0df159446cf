/**
 * Tracks the requests of a reactive server.
 */
@NullMarked
package dev.drain.internal.web.reactive;

import org.jspecify.annotations.NullMarked;
