/**
 * What a library's package may use beside the public API: declarations of what it reaches
 * by name, the {@link dev.drain.internal.adapter.AdapterSupport}, and shared base
 * classes.
 */
@NullMarked
package dev.drain.internal.adapter;

import org.jspecify.annotations.NullMarked;
