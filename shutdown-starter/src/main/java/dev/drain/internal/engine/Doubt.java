package dev.drain.internal.engine;

import org.jspecify.annotations.Nullable;

/**
 * A reason why the drain cannot vouch for a stop, so that it does not exit 0.
 *
 * @param subject what was still running, and where
 * @param advice what the application can do about it, or an empty string
 * @param setting what removes the doubt if the work may be cut
 */
public record Doubt(String subject, String advice, @Nullable ListSetting setting) {

	public static final Doubt MAIN = new Doubt("main, which was still running at the signal",
			"If main only keeps the JVM alive, let it return and set spring.main.keep-alive=true");

	public Doubt(String subject, String advice) {
		this(subject, advice, null);
	}

}
