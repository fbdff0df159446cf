/**
 * The drain's support for Spring Cloud's service registries.
 */
@NullMarked
package dev.drain.internal.library.discovery;

import org.jspecify.annotations.NullMarked;
