/**
 * What is particular to Tomcat.
 */
@NullMarked
package dev.drain.internal.web.tomcat;

import org.jspecify.annotations.NullMarked;
