package dev.drain.internal.engine;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;

import dev.drain.DrainGroup;
import dev.drain.Drainable;
import dev.drain.internal.process.ManagedProcess;

/**
 * What takes part in a drain. A lazy bean can add a member at any time.
 */
public final class Members {

	private final List<Member> all = new CopyOnWriteArrayList<>();

	private final List<Member> awaited = new CopyOnWriteArrayList<>();

	private final Set<String> closedBeans = ConcurrentHashMap.newKeySet();

	private final ManagedProcess process;

	private final Supplier<Settings> settings;

	private final Progress progress;

	private final Findings findings;

	private final Observers observers;

	private volatile boolean hasServer;

	public Members(ManagedProcess process, Supplier<Settings> settings, Progress progress, Findings findings,
			Observers observers) {
		this.process = process;
		this.settings = settings;
		this.progress = progress;
		this.findings = findings;
		this.observers = observers;
	}

	/**
	 * Have something take part in the drain.
	 * @param beanName the bean that it is or stands for, if any
	 * @param drainable what takes part
	 */
	public void add(@Nullable String beanName, Drainable drainable) {
		Member member = new Member(beanName, drainable, this.settings.get(), this, this.process);
		this.all.add(member);
		if (!member.isIgnored()) {
			this.awaited.add(member);
		}
		this.observers.tell((observer) -> observer.memberAdded(member));
	}

	public List<Member> all() {
		return List.copyOf(this.all);
	}

	/**
	 * Return the members that are not ignored.
	 * @return the members
	 */
	public List<Member> awaited() {
		return Collections.unmodifiableList(this.awaited);
	}

	/**
	 * Return whether any of some members has work in progress.
	 * @param among which to ask
	 * @return whether one has
	 */
	public boolean anyHasWork(Predicate<? super Member> among) {
		return this.awaited.stream().anyMatch((member) -> member.count() > 0 && among.test(member));
	}

	public void noteServer() {
		this.hasServer = true;
	}

	/**
	 * Return whether a library has a server that takes calls from other services.
	 * @return whether one has
	 */
	public boolean hasServer() {
		return this.hasServer;
	}

	/**
	 * Log that a drain has failed to see some work, and rule out exit code 0, unless that
	 * work is ignored.
	 * @param name whose work it is
	 * @param cause what went wrong
	 */
	public void couldNotCount(String name, Throwable cause) {
		couldNotCount(name, name, cause);
	}

	/**
	 * Do the same for a part of a member's work.
	 * @param name what to call that part
	 * @param member the member's name
	 * @param cause what went wrong
	 */
	public void couldNotCount(String name, String member, Throwable cause) {
		if (this.progress.hasBegun() && !isIgnored(member)) {
			this.findings.couldNotCount(name, this.progress.group(), this.settings.get().ignoring(member), cause);
		}
	}

	/**
	 * Return whether {@code drain.ignore} covers a bean or a member.
	 * @param name the bean's name or the member's
	 * @return whether it does
	 */
	public boolean isIgnored(String name) {
		return this.settings.get().ignores(name) || this.all.stream()
			.anyMatch((member) -> member.isIgnored() && (name.equals(member.name()) || name.equals(member.beanName())));
	}

	public void markClosed(String beanName) {
		this.closedBeans.add(beanName);
	}

	public boolean isClosed(@Nullable String beanName) {
		return beanName != null && this.closedBeans.contains(beanName);
	}

	/**
	 * Return what became of a group's work, as counts by singular noun.
	 */
	Map<String, Long> tally(DrainGroup group) {
		Map<String, Long> tally = new TreeMap<>();
		for (Member member : this.all) {
			if (member.group() == group) {
				member.tally().forEach((noun, count) -> tally.merge(noun, count, Long::sum));
			}
		}
		return tally;
	}

}
