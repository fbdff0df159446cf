package dev.drain.internal.context;

import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.function.Predicate;
import java.util.function.Supplier;

import javax.sql.DataSource;

import org.jspecify.annotations.Nullable;

import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.jdbc.EmbeddedDatabaseConnection;
import org.springframework.util.ClassUtils;

import dev.drain.DrainGroup;
import dev.drain.internal.adapter.AdapterSupport;
import dev.drain.internal.adapter.BusyMember;
import dev.drain.internal.engine.Callers;
import dev.drain.internal.engine.Deadlines;
import dev.drain.internal.engine.Doubt;
import dev.drain.internal.engine.Findings;
import dev.drain.internal.engine.LinkageErrorGuard;
import dev.drain.internal.engine.Members;
import dev.drain.internal.engine.Progress;
import dev.drain.internal.engine.Settings;
import dev.drain.internal.process.ManagedProcess;

/**
 * The {@link AdapterSupport} of one context's drain.
 */
public final class DefaultAdapterSupport implements AdapterSupport {

	private final ManagedProcess process;

	private final Supplier<Settings> settings;

	private final Deadlines deadlines;

	private final Progress progress;

	private final Members members;

	private final Findings findings;

	private final Callers callers;

	private final ListableBeanFactory beanFactory;

	public DefaultAdapterSupport(ManagedProcess process, Supplier<Settings> settings, Deadlines deadlines,
			Progress progress, Members members, Findings findings, Callers callers, ListableBeanFactory beanFactory) {
		this.process = process;
		this.settings = settings;
		this.deadlines = deadlines;
		this.progress = progress;
		this.members = members;
		this.findings = findings;
		this.callers = callers;
		this.beanFactory = beanFactory;
	}

	@Override
	public void spawn(String name, Runnable action) {
		this.process.spawn(name, action);
	}

	@Override
	public Instant now() {
		return this.process.now();
	}

	@Override
	public void spawnAfter(Duration delay, String name, Runnable action) {
		this.process.at(now().plus(delay), () -> spawn(name, action));
	}

	@Override
	public void postponeHook(Supplier<@Nullable Thread> hook) {
		this.process.postponeHook(hook, Runnable::run);
	}

	@Override
	public void runIfItLinks(Runnable call) {
		new LinkageErrorGuard(this.members, this.findings).runIfItLinks(call);
	}

	@Override
	public boolean isInAGroup() {
		return this.progress.group() != null;
	}

	@Override
	public boolean haveWorkersFinished() {
		return this.progress.haveWorkersFinished();
	}

	@Override
	public void noteServer() {
		this.members.noteServer();
	}

	@Override
	public boolean isProcessEnding() {
		return this.deadlines.isProcessEnding();
	}

	@Override
	public boolean isAwaited(@Nullable String beanName) {
		return beanName != null
				&& this.members.awaited().stream().anyMatch((member) -> beanName.equals(member.beanName()));
	}

	@Override
	public boolean isNamedInAGroup(String beanName) {
		return this.settings.get().groupOf(beanName) != null;
	}

	@Override
	public Duration untilCutOff(DrainGroup group) {
		return this.deadlines.untilCutOff(group);
	}

	@Override
	public boolean hasDatabaseInMemory() {
		return ClassUtils.isPresent("org.springframework.boot.jdbc.EmbeddedDatabaseConnection",
				getClass().getClassLoader())
				&& this.beanFactory.getBeansOfType(DataSource.class, false, false)
					.values()
					.stream()
					.anyMatch(EmbeddedDatabaseConnection::isEmbedded);
	}

	@Override
	public boolean anyHasWork(Predicate<BusyMember> among) {
		return this.members.anyHasWork(among);
	}

	@Override
	public void cannotVouchFor(String work, DrainGroup group, String advice) {
		this.findings.add(work, group, new Doubt(work, advice));
	}

	@Override
	public boolean isCaller(Thread thread) {
		return this.callers.include(thread);
	}

	@Override
	public void interruptAllButCallers(Collection<Thread> threads) {
		this.callers.interruptOthers(threads);
	}

}
