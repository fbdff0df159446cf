/**
 * The drain's support for Axon.
 */
@NullMarked
package dev.drain.internal.library.axon;

import org.jspecify.annotations.NullMarked;
