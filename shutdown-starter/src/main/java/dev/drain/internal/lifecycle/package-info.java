/**
 * Internal. Leads Spring's own stop and destroy callbacks through the groups of a drain.
 */
@NullMarked
package dev.drain.internal.lifecycle;

import org.jspecify.annotations.NullMarked;
