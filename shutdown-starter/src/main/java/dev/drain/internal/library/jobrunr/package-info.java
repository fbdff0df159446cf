/**
 * The drain's support for JobRunr.
 */
@NullMarked
package dev.drain.internal.library.jobrunr;

import org.jspecify.annotations.NullMarked;
