/**
 * The dry run, which watches a plain stop and says what a drain would have done.
 */
@NullMarked
package dev.drain.internal.dryrun;

import org.jspecify.annotations.NullMarked;
