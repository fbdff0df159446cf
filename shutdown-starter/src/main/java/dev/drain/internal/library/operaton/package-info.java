/**
 * The drain's support for Operaton.
 */
@NullMarked
package dev.drain.internal.library.operaton;

import org.jspecify.annotations.NullMarked;
