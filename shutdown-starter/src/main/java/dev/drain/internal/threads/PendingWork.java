package dev.drain.internal.threads;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;

import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.ClassUtils;

import dev.drain.DrainBacklog;
import dev.drain.DrainTurn;
import dev.drain.Drainable;
import dev.drain.internal.engine.Doubt;
import dev.drain.internal.engine.Failure;
import dev.drain.internal.engine.Findings;
import dev.drain.internal.engine.Progress;
import dev.drain.internal.process.ManagedProcess;

/**
 * A kind of work that holds no thread, such as a reactive chain between two steps. It may
 * never end, so it only counts in the {@link Backlog}. It is a member for the sake of the
 * meters and {@code drain.ignore}.
 */
public abstract class PendingWork implements Drainable {

	private final String name;

	private final String noun;

	private final Progress progress;

	private final Set<Object> givenUp = ConcurrentHashMap.newKeySet();

	PendingWork(String name, String noun, Progress progress) {
		this.name = name;
		this.noun = noun;
		this.progress = progress;
	}

	/**
	 * Return one of each kind whose library is present.
	 */
	static List<PendingWork> available(ConfigurableListableBeanFactory beanFactory, ApplicationCode code,
			ExecutorBeans executors, ManagedProcess process, Progress progress) {
		List<PendingWork> kinds = new ArrayList<>(List.of(new Timers(code, executors, progress)));
		ClassLoader classLoader = PendingWork.class.getClassLoader();
		if (ClassUtils.isPresent("reactor.core.publisher.Hooks", classLoader)) {
			kinds.add(new ReactorSubscriptions(code, process, progress));
		}
		if (ClassUtils.isPresent("kotlinx.coroutines.CoroutineScope", classLoader)) {
			kinds.add(new Coroutines(beanFactory, progress));
		}
		return kinds;
	}

	/**
	 * Return what has begun and has not finished.
	 */
	abstract List<Item> items();

	/**
	 * Note that start-up has ended. What has begun by then is not awaited.
	 */
	abstract void onStartUpEnded();

	/**
	 * Note what the beans hold now.
	 */
	void find(BeanFields fields) {
	}

	/**
	 * Note that a drain has begun to wait for it.
	 */
	void onWaitBegins() {
	}

	void close() {
	}

	/**
	 * Return what a wait is for.
	 */
	final List<Item> awaited() {
		return isIgnored() ? List.of() : unsure();
	}

	final boolean isIgnored() {
		return this.progress.settings().ignores(this.name);
	}

	private List<Item> unsure() {
		return items().stream().filter((item) -> !item.leftRunning() && !this.givenUp.contains(item.handle())).toList();
	}

	/**
	 * Report what a wait has left, and wait for it no more.
	 */
	final void giveUp(List<Item> items) {
		items.forEach((item) -> this.givenUp.add(item.handle()));
		String advice = "If it is work that ends, take a Drain.hold. If it is endless, begin it during start-up";
		this.progress.findings()
			.add(this, this.progress.group(),
					new Doubt(describe(items), advice, this.progress.settings().ignoring(this.name)));
	}

	final void reportLeftRunning() {
		List<Item> items = items().stream().filter(Item::leftRunning).toList();
		if (!items.isEmpty()) {
			this.progress.findings().add(Findings.Remark.LEFT_RUNNING, describe(items));
		}
	}

	private String describe(List<Item> items) {
		return items.size() + " " + this.noun + ((items.size() == 1) ? "" : "s") + " from "
				+ items.stream().map(Item::origin).distinct().limit(Failure.SHOWN).collect(Collectors.joining(", "));
	}

	final String name() {
		return this.name;
	}

	final Progress progress() {
		return this.progress;
	}

	@Override
	public final String drainName(String beanName) {
		return this.name;
	}

	@Override
	public final DrainTurn drainTurn() {
		return DrainTurn.ON_DEMAND;
	}

	@Override
	public final boolean needsDraining(int left) {
		return false;
	}

	@Override
	public final void drain(Duration timeLeft) {
	}

	@Override
	public final int remaining() {
		return unsure().size();
	}

	@Override
	public final DrainBacklog drainBacklog() {
		List<Item> items = unsure();
		return new DrainBacklog(items.size(), "has " + describe(items), List.of());
	}

	/**
	 * One piece of work.
	 *
	 * @param handle identifies it from one count to the next
	 * @param originText says where the application began it, which a count does not need
	 * @param leftRunning whether it is taken to be endless, and so is not awaited
	 */
	record Item(Object handle, Supplier<String> originText, boolean leftRunning) {

		String origin() {
			return this.originText.get();
		}
	}

}
