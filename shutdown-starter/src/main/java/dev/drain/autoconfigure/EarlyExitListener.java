package dev.drain.autoconfigure;

import org.springframework.boot.context.event.ApplicationFailedEvent;
import org.springframework.boot.context.event.ApplicationPreparedEvent;
import org.springframework.boot.context.event.SpringApplicationEvent;
import org.springframework.context.ApplicationListener;

import dev.drain.internal.adapter.OnSteeringCondition;
import dev.drain.internal.process.EarlyExitHook;

/**
 * Keeps an {@link EarlyExitHook} installed until the starter can handle signals itself.
 */
final class EarlyExitListener implements ApplicationListener<SpringApplicationEvent> {

	private final EarlyExitHook hook = new EarlyExitHook();

	@Override
	public void onApplicationEvent(SpringApplicationEvent event) {
		if (event instanceof ApplicationPreparedEvent prepared
				&& OnDrainEnabledCondition.isEnabled(prepared.getApplicationContext().getEnvironment())
				&& !OnSteeringCondition.isDryRun(prepared.getApplicationContext().getEnvironment())) {
			this.hook.install();
			// Spring runs this one after the scan, and just before the starter's own
			prepared.getApplicationContext().addBeanFactoryPostProcessor((beanFactory) -> this.hook.uninstall());
		}
		else if (event instanceof ApplicationFailedEvent) {
			this.hook.uninstall();
		}
	}

}
