/**
 * Tracks the requests and WebSockets of a servlet container.
 */
@NullMarked
package dev.drain.internal.web.servlet;

import org.jspecify.annotations.NullMarked;
