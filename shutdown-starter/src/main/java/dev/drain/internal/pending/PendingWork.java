package dev.drain.internal.pending;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;

import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.ClassUtils;

import dev.drain.DrainBacklog;
import dev.drain.DrainTurn;
import dev.drain.Drainable;
import dev.drain.internal.engine.Deadlines;
import dev.drain.internal.engine.Doubt;
import dev.drain.internal.engine.Failure;
import dev.drain.internal.engine.Findings;
import dev.drain.internal.engine.Members;
import dev.drain.internal.engine.Settings;
import dev.drain.internal.executors.ExecutorBeans;
import dev.drain.internal.process.ManagedProcess;
import dev.drain.internal.scan.ApplicationCode;
import dev.drain.internal.scan.BeanFields;

/**
 * A kind of work that holds no thread, such as a reactive chain between two steps. It may
 * never end, so it only counts in the backlog. It is a member for the sake of the meters
 * and {@code drain.ignore}.
 */
public abstract class PendingWork implements Drainable {

	private final String name;

	private final String noun;

	private final Supplier<Settings> settings;

	private final Set<Object> givenUp = ConcurrentHashMap.newKeySet();

	PendingWork(String name, String noun, Supplier<Settings> settings) {
		this.name = name;
		this.noun = noun;
		this.settings = settings;
	}

	/**
	 * Return one of each kind whose library is present.
	 */
	public static List<PendingWork> available(ConfigurableListableBeanFactory beanFactory, ApplicationCode code,
			ExecutorBeans executors, ManagedProcess process, Supplier<Settings> settings, Deadlines deadlines,
			Members members, Findings findings) {
		List<PendingWork> kinds = new ArrayList<>(List.of(new Timers(code, executors, settings, deadlines)));
		ClassLoader classLoader = PendingWork.class.getClassLoader();
		if (ClassUtils.isPresent("reactor.core.publisher.Hooks", classLoader)) {
			kinds.add(new ReactorSubscriptions(code, process, settings, deadlines, members, findings));
		}
		if (ClassUtils.isPresent("kotlinx.coroutines.CoroutineScope", classLoader)) {
			kinds.add(new Coroutines(beanFactory, settings));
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
	public abstract void onStartUpEnded();

	/**
	 * Note what the beans hold now.
	 */
	public void find(BeanFields fields) {
	}

	/**
	 * Note that a drain has begun to wait for it.
	 */
	public void onWaitBegins() {
	}

	public void close() {
	}

	/**
	 * Return what a wait is for.
	 */
	public final List<Item> awaited() {
		return isIgnored() ? List.of() : unsure();
	}

	final boolean isIgnored() {
		return this.settings.get().ignores(this.name);
	}

	private List<Item> unsure() {
		return items().stream().filter((item) -> !item.leftRunning() && !this.givenUp.contains(item.handle())).toList();
	}

	/**
	 * Wait no more for what a wait has left.
	 * @return why the drain cannot vouch for that work
	 */
	public final Doubt giveUp(List<Item> items) {
		items.forEach((item) -> this.givenUp.add(item.handle()));
		return doubtOf(items);
	}

	public final Doubt doubtOf(List<Item> items) {
		return new Doubt(describe(items),
				"If it is work that ends, take a Drain.hold. If it is endless, begin it during start-up",
				this.settings.get().ignoring(this.name));
	}

	public final Optional<String> describeLeftRunning() {
		List<Item> items = items().stream().filter(Item::leftRunning).toList();
		return items.isEmpty() ? Optional.empty() : Optional.of(describe(items));
	}

	private String describe(List<Item> items) {
		return items.size() + " " + this.noun + ((items.size() == 1) ? "" : "s") + " from "
				+ items.stream().map(Item::origin).distinct().limit(Failure.SHOWN).collect(Collectors.joining(", "));
	}

	public final String name() {
		return this.name;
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
	public int remaining() {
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
	public record Item(Object handle, Supplier<String> originText, boolean leftRunning) {

		public String origin() {
			return this.originText.get();
		}
	}

}
