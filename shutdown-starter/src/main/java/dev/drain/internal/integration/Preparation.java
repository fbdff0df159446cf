package dev.drain.internal.integration;

import java.util.List;

import dev.drain.internal.support.ReflectedMember;

/**
 * What a row of the {@link LibraryTable} does ahead of a stop, where a {@link MemberPath}
 * cannot say it.
 */
interface Preparation {

	void run(Object bean, AdapterSupport support) throws Exception;

	/**
	 * Return the members that it uses, which are checked at start-up.
	 */
	default List<ReflectedMember> members() {
		return List.of();
	}

}
