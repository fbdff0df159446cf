package dev.drain.internal.threads;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.scheduling.annotation.ScheduledAnnotationBeanPostProcessor;

import dev.drain.DrainAdapter;
import dev.drain.Drainable;
import dev.drain.internal.engine.Engine;
import dev.drain.internal.engine.Observer;
import dev.drain.internal.process.ManagedProcess;

/**
 * An application's executors and threads, as the plan deals with them.
 */
public final class Threads implements Observer {

	private final ConfigurableApplicationContext context;

	private final Engine engine;

	private final ExecutorBeans executors;

	private final ApplicationCode code;

	private final BeanFields fields;

	private final Lookout lookout;

	private final LooseThreads loose;

	private final PeriodicTasks periodicTasks;

	private final Verdict verdict;

	public Threads(ConfigurableApplicationContext context, Engine engine, ExecutorBeans executors,
			Neighbours.Standing standing) {
		this.context = context;
		this.engine = engine;

		this.executors = executors;
		this.code = new ApplicationCode(context.getBeanFactory());
		this.fields = new BeanFields(context.getBeanFactory(), this.code, executors.finder());
		this.lookout = new Lookout(engine, this.code, executors, this.fields, standing);
		this.loose = new LooseThreads(this, executors, this.fields);
		this.periodicTasks = new PeriodicTasks(executors);
		this.verdict = new Verdict(engine.progress());
	}

	/**
	 * Return the member that waits for the threads of no executor bean.
	 * @return the member
	 */
	public Drainable looseThreads() {
		return this.loose;
	}

	/**
	 * Adapt executors and the {@code @Scheduled} methods, as a {@link DrainAdapter} does.
	 * @param name the bean's name
	 * @param bean the bean
	 * @return what drains it, if it is one of those
	 */
	public @Nullable Drainable adapt(String name, Object bean) {
		if (bean instanceof ScheduledAnnotationBeanPostProcessor processor) {
			ScheduledMethods methods = new ScheduledMethods(processor);
			if (!this.engine.settings().ignores(methods.drainName(name))) {
				this.periodicTasks.add(methods);
			}
			return methods;
		}
		return this.executors.adapt(name, bean, this);
	}

	public PeriodicTasks periodicTasks() {
		return this.periodicTasks;
	}

	/**
	 * Return what a drain would make of the threads now.
	 * @param disposables gives the beans that have destroy callbacks
	 * @return the forecast, which looks when it is first asked
	 */
	public ThreadForecast forecast(Supplier<List<String>> disposables) {
		return new ThreadForecast(this.lookout, this.engine, this.context.getBeanFactory(), this.code, disposables);
	}

	public Set<String> executorNames() {
		return this.executors.names();
	}

	public void onStarted(SpringApplication application) {
		this.code.addMainAndSources(application);
	}

	/**
	 * Note that start-up has ended.
	 * @return {@code false} if it had ended before
	 */
	public boolean onReady() {
		return this.lookout.onReady();
	}

	public void onWebBegins() {
		this.lookout.findStartUpTasks();
		this.fields.read();
		this.periodicTasks.onWebBegins(this.engine.progress().awaitedMembers());
		for (ExecutorBean executor : this.executors.all()) {
			if (!executor.isLetGo()) {
				executor.onWebBegins();
			}
		}
	}

	/**
	 * Wait for work and for what is unsure, ahead of callbacks that they may need.
	 * @param awaitMembers waits until no member has work
	 */
	public void look(Runnable awaitMembers) {
		this.loose.during(LooseThreads.Round.BEFORE_CALLBACKS, () -> {
			awaitMembers.run();
			// What was refilling an executor may have been another's backlog
			if (reconsiderAll()) {
				awaitMembers.run();
			}
		});
	}

	/**
	 * Do the same, if the last look has left something unsure.
	 * @param awaitMembers waits until no member has work
	 */
	public void lookAgain(Runnable awaitMembers) {
		if (!this.lookout.latest().of(Kind.UNSURE).isEmpty()) {
			look(awaitMembers);
		}
	}

	/**
	 * Note what is still unsure, since callbacks that it may need are about to run.
	 */
	public void vouch() {
		this.verdict.doubt(this.lookout.latest().of(Kind.UNSURE));
		for (ExecutorBean executor : this.executors.all()) {
			if (executor.isBeingRefilled()) {
				this.verdict.doubtRefilled(executor);
			}
		}
	}

	public void remarkOnIgnored() {
		this.verdict.remarkOnIgnored(this.lookout.latest());
	}

	/**
	 * Wait for all that still runs, and note what outlasts that.
	 * @param awaitMembers waits until no member has work
	 */
	public void lastLook(Runnable awaitMembers) {
		reconsiderAll();
		this.loose.during(LooseThreads.Round.LAST, awaitMembers);
		Look look = this.lookout.latest();
		this.verdict.doubt(look.of(Kind.UNSURE, Kind.LOOP));
		this.verdict.remarkOnLeftRunning(look);
		for (Look.Entry entry : look.of(Kind.IDLE)) {
			Sighting thread = entry.thread();
			if (this.engine.progress().isProcessEnding() && this.lookout.startUp().isStartingThread(thread)
					&& !thread.activity().isWaitingForTheDrain()) {
				this.verdict.doubtMain(thread);
			}
		}
	}

	@Override
	public void hookThrew(Thread hook, Throwable cause) {
		Stream.of(cause.getStackTrace())
			.filter((frame) -> this.code.includes(frame.getClassName()))
			.findFirst()
			.ifPresent((frame) -> this.verdict.doubtHook(hook, frame));
	}

	private boolean reconsiderAll() {
		boolean any = false;
		for (ExecutorBean executor : this.executors.all()) {
			any |= executor.reconsider();
		}
		return any;
	}

	/**
	 * Allow that whatever fed an executor has just been stopped.
	 * @param name the executor's name
	 */
	public void reconsider(String name) {
		this.executors.named(name).reconsider();
	}

	/**
	 * An executor is about to be destroyed.
	 * @param name its name
	 * @return completes when it may be
	 */
	public CompletableFuture<?> release(String name) {
		ExecutorBean executor = this.executors.named(name);
		if (executor.isBeingRefilled()) {
			this.verdict.doubtRefilled(executor);
		}
		executor.beforeDestroy();
		// Spring's executors interrupt their tasks as they are destroyed
		return awaitAbandonedTasks((executor instanceof SpringExecutorBean) ? List.of(executor) : List.of());
	}

	/**
	 * Give the tasks that outlasted the cut-off time to act on the destroy callbacks.
	 * @return completes when they have ended, or have had their time
	 */
	public CompletableFuture<?> awaitAbandonedTasks() {
		return awaitAbandonedTasks(
				this.executors.all().stream().filter((executor) -> !(executor instanceof SpringExecutorBean)).toList());
	}

	private CompletableFuture<?> awaitAbandonedTasks(List<ExecutorBean> executors) {
		ManagedProcess process = this.engine.process();
		Instant end = this.engine.progress().limit(this.engine.progress().group());
		if (executors.stream().noneMatch(ExecutorBean::hasAbandonedTasks)) {
			return CompletableFuture.completedFuture(true);
		}
		return CompletableFuture.runAsync(() -> {
			try {
				while (executors.stream().anyMatch(ExecutorBean::hasAbandonedTasks) && process.now().isBefore(end)) {
					process.sleep(Duration.ofMillis(5), end);
				}
			}
			catch (InterruptedException ex) {
				Thread.currentThread().interrupt();
			}
		}, (action) -> process.spawn("drain-tasks", action));
	}

	public void close() {
		this.lookout.close();
	}

	ConfigurableApplicationContext context() {
		return this.context;
	}

	Engine engine() {
		return this.engine;
	}

	Lookout lookout() {
		return this.lookout;
	}

}
