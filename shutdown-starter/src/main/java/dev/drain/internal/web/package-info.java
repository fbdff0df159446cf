/**
 * Internal. Drains the requests of an embedded web server.
 */
@NullMarked
package dev.drain.internal.web;

import org.jspecify.annotations.NullMarked;
