package dev.drain.internal.engine;

/**
 * A reason why the drain cannot vouch for a stop, so that it does not exit 0.
 *
 * @param subject what was still running, and where
 * @param mend what the application can do about it
 */
public record Doubt(String subject, String mend) {

}
