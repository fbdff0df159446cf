/**
 * The rehearsal, which stops a service in order to try its drain.
 */
@NullMarked
package dev.drain.internal.rehearsal;

import org.jspecify.annotations.NullMarked;
