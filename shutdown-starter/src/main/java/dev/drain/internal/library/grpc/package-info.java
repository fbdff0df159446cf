/**
 * The drain's support for gRPC.
 */
@NullMarked
package dev.drain.internal.library.grpc;

import org.jspecify.annotations.NullMarked;
