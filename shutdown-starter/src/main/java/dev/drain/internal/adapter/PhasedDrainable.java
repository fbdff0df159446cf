package dev.drain.internal.adapter;

import org.springframework.context.SmartLifecycle;

import dev.drain.DrainGroup;
import dev.drain.DrainTurn;
import dev.drain.Drainable;

/**
 * Drains a library's lifecycle bean. It is stopped with the intake, unless it is a store
 * or the user has lowered its phase.
 *
 * @param <B> the type of bean
 */
public abstract class PhasedDrainable<B extends SmartLifecycle> implements Drainable {

	protected final String name;

	protected final B bean;

	protected final AdapterSupport support;

	private final int defaultPhase;

	/**
	 * Create one.
	 * @param name what to call it, if the bean is a library's own with an unwieldy name
	 * @param bean the bean
	 * @param defaultPhase the phase that the library gives such a bean
	 * @param support what the adapter may use of the drain
	 */
	protected PhasedDrainable(String name, B bean, int defaultPhase, AdapterSupport support) {
		this.name = name;
		this.bean = bean;
		this.defaultPhase = defaultPhase;
		this.support = support;
	}

	@Override
	public String drainName(String beanName) {
		return (beanName.startsWith("org.springframework.") || beanName.startsWith("io.awspring.")) ? this.name
				: beanName;
	}

	@Override
	public DrainTurn drainTurn() {
		return (group() == DrainGroup.STORES) ? DrainTurn.AT_STOP
				: AdapterSupport.turnOf(this.bean, this.defaultPhase, DrainTurn.WITH_INTAKE);
	}

}
