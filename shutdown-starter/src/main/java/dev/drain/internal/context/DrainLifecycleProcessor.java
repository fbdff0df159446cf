package dev.drain.internal.context;

import java.util.HashMap;
import java.util.Map;

import org.springframework.context.Lifecycle;
import org.springframework.context.support.DefaultLifecycleProcessor;

/**
 * Spring's lifecycle processor. On close it stops only the {@link DrainCoordinator},
 * which stops the other beans, because Spring cannot limit a {@code stop} that blocks and
 * swallows one that throws.
 */
public final class DrainLifecycleProcessor extends DefaultLifecycleProcessor {

	private final DrainCoordinator coordinator;

	private volatile boolean closing;

	public DrainLifecycleProcessor(DrainCoordinator coordinator, ContextBeans beans) {
		this.coordinator = coordinator;
		beans.takeLifecyclesFrom(super::getLifecycleBeans);
	}

	@Override
	public void onClose() {
		// Another listener for the closed event may have thrown before the starter's ran
		this.coordinator.onClosed(false);
		this.closing = true;
		super.onClose();
	}

	@Override
	protected Map<String, Lifecycle> getLifecycleBeans() {
		return this.closing ? new HashMap<>(Map.of(DrainCoordinator.BEAN_NAME, this.coordinator))
				: super.getLifecycleBeans();
	}

}
