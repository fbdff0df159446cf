/**
 * Internal. Drains the requests, event streams and WebSockets of an embedded web server.
 */
@NullMarked
package dev.drain.internal.web;

import org.jspecify.annotations.NullMarked;
