package dev.drain.internal.context;

import java.util.ArrayList;
import java.util.List;

/**
 * Beans that are stopped and destroyed after all others, whatever their phase.
 *
 * @param stores the pools and clients, in the order to close them
 * @param telemetry the beans that report on the drain, and so outlast the stores
 */
public record LateBeans(List<String> stores, List<String> telemetry) {

	List<String> all() {
		List<String> all = new ArrayList<>(this.stores);
		all.addAll(this.telemetry);
		return all;
	}

}
