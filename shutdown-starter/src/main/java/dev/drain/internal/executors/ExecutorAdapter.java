package dev.drain.internal.executors;

import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;

import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.scheduling.annotation.ScheduledAnnotationBeanPostProcessor;

import dev.drain.DrainAdapter;
import dev.drain.Drainable;
import dev.drain.internal.engine.Deadlines;
import dev.drain.internal.engine.Internals;
import dev.drain.internal.engine.Progress;
import dev.drain.internal.engine.Settings;
import dev.drain.internal.process.ManagedProcess;
import dev.drain.internal.scan.Pool;
import dev.drain.internal.scan.ThreadScanner;

/**
 * Adapts executor beans and the {@code @Scheduled} methods.
 */
public final class ExecutorAdapter implements DrainAdapter {

	private final ConfigurableApplicationContext context;

	private final ExecutorBeans executors;

	private final PeriodicTasks periodicTasks;

	private final ThreadScanner scanner;

	private final ManagedProcess process;

	private final Supplier<Settings> settings;

	private final Deadlines deadlines;

	private final Progress progress;

	public ExecutorAdapter(ConfigurableApplicationContext context, ExecutorBeans executors, PeriodicTasks periodicTasks,
			ThreadScanner scanner, ManagedProcess process, Supplier<Settings> settings, Deadlines deadlines,
			Progress progress) {
		this.context = context;
		this.executors = executors;
		this.periodicTasks = periodicTasks;
		this.scanner = scanner;
		this.process = process;
		this.settings = settings;
		this.deadlines = deadlines;
		this.progress = progress;
	}

	@Override
	public @Nullable Drainable adapt(String name, Object bean) {
		if (bean instanceof ScheduledAnnotationBeanPostProcessor processor) {
			ScheduledMethods methods = new ScheduledMethods(processor, this.settings);
			if (!this.settings.get().ignores(methods.drainName(name))) {
				this.periodicTasks.add(methods);
			}
			return methods;
		}
		List<Pool> pools = this.executors.poolsOf(name, bean);
		return pools.isEmpty() ? null
				: adaptExecutor(name, Objects.requireNonNullElse(AopProxyUtils.getSingletonTarget(bean), bean), pools);
	}

	private @Nullable Drainable adaptExecutor(String name, Object target, List<Pool> pools) {
		ExecutorBean executor = SpringExecutorBean.isSprings(target)
				? new SpringExecutorBean(name, target, pools, this.scanner, this.process, this.settings, this.deadlines,
						this.progress, this.context, this.periodicTasks)
				: new ExecutorBean(name, pools, this.scanner, this.process, this.settings, this.deadlines,
						this.progress);
		this.executors.add(executor);
		RootBeanDefinition definition = this.executors.definitionOf(name);
		boolean cutShort = Internals.CANCELS_ON_CLOSE.isTrueOf(target)
				|| (definition != null && "shutdownNow".equals(definition.getDestroyMethodName()));
		if (cutShort || this.settings.get().ignores(name)) {
			executor.letGo();
		}
		return cutShort ? null : executor;
	}

}
