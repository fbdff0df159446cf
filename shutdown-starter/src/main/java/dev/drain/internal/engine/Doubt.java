package dev.drain.internal.engine;

/**
 * A reason why the drain cannot vouch for a stop, so that it does not exit 0.
 *
 * @param subject what was still running, and where
 * @param advice what the application can do about it
 */
public record Doubt(String subject, String advice) {

	public static final Doubt MAIN = new Doubt("main, which was still running at the signal",
			"If main only keeps the JVM alive, let it return and set spring.main.keep-alive=true");

}
