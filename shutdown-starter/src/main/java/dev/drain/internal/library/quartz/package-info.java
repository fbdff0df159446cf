/**
 * The drain's support for Quartz.
 */
@NullMarked
package dev.drain.internal.library.quartz;

import org.jspecify.annotations.NullMarked;
