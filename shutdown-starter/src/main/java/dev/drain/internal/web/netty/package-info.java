/**
 * What is particular to Reactor Netty.
 */
@NullMarked
package dev.drain.internal.web.netty;

import org.jspecify.annotations.NullMarked;
