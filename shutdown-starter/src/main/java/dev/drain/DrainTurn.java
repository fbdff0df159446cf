package dev.drain;

/**
 * When a {@link Drainable} is drained. Whatever its turn, it is also drained whenever it
 * {@linkplain Drainable#needsDraining says so}.
 */
public enum DrainTurn {

	/**
	 * As its group begins.
	 */
	WITH_GROUP,

	/**
	 * Only when it says so, once the others of its group have drained. For what takes its
	 * work from them, such as an executor.
	 */
	ON_DEMAND,

	/**
	 * As its group begins, and its bean is not stopped until {@link DrainGroup#WORKERS}
	 * has finished, whatever its phase. For what requests and tasks call, such as routes.
	 */
	KEPT_RUNNING,

	/**
	 * In place of its bean's {@code stop}, which {@code drain} must see to. It begins in
	 * the bean's phase or as the port closes, whichever comes first, and is awaited with
	 * its group. For what brings work in, such as a listener container.
	 */
	WITH_INTAKE,

	/**
	 * In place of its bean's {@code stop}, and awaited right there. That is in the bean's
	 * phase or, in {@link DrainGroup#STORES}, among the pools and clients.
	 * {@link Drainable#stopIntake()} is put off until then.
	 */
	AT_STOP

}
