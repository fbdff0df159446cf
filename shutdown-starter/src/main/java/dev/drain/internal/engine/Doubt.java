package dev.drain.internal.engine;

import org.jspecify.annotations.Nullable;

/**
 * A reason why the drain cannot vouch for a stop, so that it does not exit 0.
 *
 * @param subject what was still running, and where
 * @param advice what the application can do about it, or an empty string
 * @param setting what removes the doubt if the work may be cut
 * @param remedy what a rehearsal suggests
 */
public record Doubt(String subject, String advice, @Nullable ListSetting setting, Remedy remedy) {

	public static final Doubt MAIN = new Doubt("main, which was still running at the signal",
			"If main only keeps the JVM alive, let it return and set spring.main.keep-alive=true");

	public Doubt(String subject, String advice) {
		this(subject, advice, null, Remedy.NONE);
	}

	public Doubt(String subject, String advice, ListSetting setting) {
		this(subject, advice, setting, Remedy.SETTING);
	}

	public static Doubt ofUncounted(String name, ListSetting ignoring) {
		return new Doubt(name + ", whose work could not be counted", "Fix the cause that the log shows", ignoring,
				Remedy.NONE);
	}

	/**
	 * Return a short name that is the same from one stop to the next.
	 * @return the name
	 */
	public String culprit() {
		return (this.setting != null) ? this.setting.entries().get(this.setting.entries().size() - 1)
				: this.subject.split(",| at ", 2)[0];
	}

	/**
	 * What settles a doubt without giving up work that is counted.
	 */
	public enum Remedy {

		SETTING, MORE_TIME, NONE

	}

}
