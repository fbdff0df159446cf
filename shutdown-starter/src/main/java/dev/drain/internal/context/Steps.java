package dev.drain.internal.context;

import java.util.ArrayList;
import java.util.List;

import dev.drain.DrainGroup;
import dev.drain.internal.context.Step.Action;
import dev.drain.internal.engine.Member;

/**
 * A list of steps that is being written.
 */
final class Steps {

	private final List<Step> list = new ArrayList<>();

	void add(Action action) {
		add(action, "");
	}

	void add(Action action, String bean) {
		this.list.add(new Step(action, bean, null));
	}

	void add(Action action, DrainGroup group) {
		add(action, group.name());
	}

	void add(Action action, Member member) {
		this.list.add(new Step(action, member.name(), member));
	}

	List<Step> list() {
		return this.list;
	}

}
