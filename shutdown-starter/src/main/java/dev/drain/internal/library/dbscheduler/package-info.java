/**
 * The drain's support for db-scheduler.
 */
@NullMarked
package dev.drain.internal.library.dbscheduler;

import org.jspecify.annotations.NullMarked;
