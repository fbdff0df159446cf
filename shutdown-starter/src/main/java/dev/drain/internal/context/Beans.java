package dev.drain.internal.context;

import java.util.List;
import java.util.Map;
import java.util.Set;

import org.springframework.context.Lifecycle;

import dev.drain.internal.engine.Member;
import dev.drain.internal.engine.Settings;

/**
 * What a {@link Plan} is computed from. Lazy beans can add to it until the destroy
 * callbacks begin.
 */
interface Beans {

	Settings settings();

	Dependencies dependencies();

	/**
	 * Return the members that are not ignored.
	 */
	List<Member> members();

	Set<String> executors();

	LateBeans late();

	/**
	 * Return the beans that register the service with a service registry.
	 */
	List<String> registries();

	/**
	 * Return whether the application's own lifecycle processor stops the lifecycle beans.
	 */
	boolean haveOwnProcessor();

	/**
	 * Return the lifecycle beans that are the drain's to stop.
	 */
	Map<String, Lifecycle> lifecycles();

	/**
	 * Return the beans that have destroy callbacks, in the order in which Spring would
	 * run them.
	 */
	List<String> disposables();

}
