package dev.drain.internal.engine;

/**
 * Something that would spoil a stop, and is known before one.
 *
 * @param problem what would happen
 * @param advice what the application can do about it
 */
public record Warning(String problem, String advice) {

}
