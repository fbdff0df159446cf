package dev.drain.internal.library.h2;

import dev.drain.internal.adapter.Library;
import dev.drain.internal.adapter.ReflectedMember;

/**
 * What the starter expects of H2.
 */
final class H2Library extends Library {

	static final ReflectedMember HOOK = new ReflectedMember("Thread INSTANCE", "org.h2.engine.OnExitDatabaseCloser");

	H2Library() {
		super("H2");
		isTestedWith("h2", "2.3", "2.5");
	}

}
