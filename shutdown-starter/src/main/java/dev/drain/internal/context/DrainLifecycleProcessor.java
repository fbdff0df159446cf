package dev.drain.internal.context;

import java.util.Map;

import org.springframework.context.Lifecycle;
import org.springframework.context.support.DefaultLifecycleProcessor;

/**
 * Spring's lifecycle processor, except on close. Stock Spring cannot limit a {@code stop}
 * that blocks, and swallows one that throws.
 */
public final class DrainLifecycleProcessor extends DefaultLifecycleProcessor {

	private final ContextDrain drain;

	private volatile boolean closed;

	public DrainLifecycleProcessor(ContextDrain drain) {
		this.drain = drain;
		drain.beans().takeLifecyclesFrom(super::getLifecycleBeans);
	}

	@Override
	public void onClose() {
		this.drain.stopLifecycleBeans();
		this.closed = true;
		super.onClose();
	}

	@Override
	protected Map<String, Lifecycle> getLifecycleBeans() {
		return this.closed ? Map.of() : super.getLifecycleBeans();
	}

}
