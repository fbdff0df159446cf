/**
 * The drain's support for XXL-Job.
 */
@NullMarked
package dev.drain.internal.library.xxljob;

import org.jspecify.annotations.NullMarked;
