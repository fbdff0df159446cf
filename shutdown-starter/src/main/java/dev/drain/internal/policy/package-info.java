/**
 * Internal. When a drain starts, how long each step may take, and how the process ends.
 */
@NullMarked
package dev.drain.internal.policy;

import org.jspecify.annotations.NullMarked;
