/**
 * The drain's support for JMS.
 */
@NullMarked
package dev.drain.internal.library.jms;

import org.jspecify.annotations.NullMarked;
