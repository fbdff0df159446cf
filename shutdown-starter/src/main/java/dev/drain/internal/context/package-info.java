/**
 * The order of a drain, as steps that are computed from the beans of a context.
 */
@NullMarked
package dev.drain.internal.context;

import org.jspecify.annotations.NullMarked;
