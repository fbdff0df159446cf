/**
 * Small tools that the other packages share.
 */
@NullMarked
package dev.drain.internal.support;

import org.jspecify.annotations.NullMarked;
