/**
 * Requests, event streams and WebSockets, whatever the server.
 */
@NullMarked
package dev.drain.internal.web;

import org.jspecify.annotations.NullMarked;
