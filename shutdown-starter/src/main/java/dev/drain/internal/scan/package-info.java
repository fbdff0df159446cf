/**
 * The scan of the threads, and the classifier that says what each is to a drain.
 */
@NullMarked
package dev.drain.internal.scan;

import org.jspecify.annotations.NullMarked;
