package dev.drain.load;

import jakarta.annotation.PreDestroy;

import dev.drain.testing.Fixtures;

/**
 * A destroy callback that takes longer than a step gets of the reserve, and so is lost if
 * the waiting before it runs to the cut-off.
 */
class Flush {

	@PreDestroy
	void flush() {
		Fixtures.work(600);
		Fixtures.event("flushed");
	}

}
