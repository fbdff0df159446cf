/**
 * Starts the sample, loads it, stops it with a real signal, and checks what it left
 * behind.
 */
@NullMarked
package dev.drain.sample.demo;

import org.jspecify.annotations.NullMarked;
