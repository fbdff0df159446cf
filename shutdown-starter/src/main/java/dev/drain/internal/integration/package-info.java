/**
 * Libraries that bring work in, each through a {@link dev.drain.DrainAdapter}.
 */
@NullMarked
package dev.drain.internal.integration;

import org.jspecify.annotations.NullMarked;
