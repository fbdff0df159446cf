/**
 * What is particular to Jetty.
 */
@NullMarked
package dev.drain.internal.web.jetty;

import org.jspecify.annotations.NullMarked;
