/**
 * Internal. Tells people how a drain goes: log lines, the termination log and meters.
 */
@NullMarked
package dev.drain.internal.observe;

import org.jspecify.annotations.NullMarked;
