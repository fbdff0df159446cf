/**
 * The drain's support for Spring Integration.
 */
@NullMarked
package dev.drain.internal.library.integration;

import org.jspecify.annotations.NullMarked;
