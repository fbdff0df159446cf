/**
 * The public API of the starter. Every other package is internal and may change freely.
 */
@NullMarked
package dev.drain;

import org.jspecify.annotations.NullMarked;
