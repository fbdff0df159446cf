/**
 * The drain's support for Camunda 7.
 */
@NullMarked
package dev.drain.internal.library.camunda;

import org.jspecify.annotations.NullMarked;
