package dev.drain.internal.integration;

import java.time.Duration;
import java.util.function.Predicate;

import org.jspecify.annotations.Nullable;

import dev.drain.DrainGroup;
import dev.drain.internal.engine.Callers;
import dev.drain.internal.engine.Doubt;
import dev.drain.internal.engine.Failure;
import dev.drain.internal.engine.LinkageErrorGuard;
import dev.drain.internal.engine.Member;
import dev.drain.internal.engine.Progress;
import dev.drain.internal.process.ManagedProcess;

/**
 * What the starter's own adapters may use of a drain, beyond the public API.
 */
public final class AdapterSupport {

	private final ManagedProcess process;

	private final Progress progress;

	private final Callers callers;

	public AdapterSupport(ManagedProcess process, Progress progress, Callers callers) {
		this.process = process;
		this.progress = progress;
		this.callers = callers;
	}

	public ManagedProcess process() {
		return this.process;
	}

	public void spawn(String name, Runnable action) {
		this.process.spawn(name, action);
	}

	/**
	 * Return the threads that called {@code close()} or {@code System.exit}, whose work
	 * must not be awaited.
	 * @return the callers
	 */
	public Callers callers() {
		return this.callers;
	}

	public boolean hasBegun() {
		return this.progress.hasBegun();
	}

	public boolean isProcessEnding() {
		return this.progress.deadlines().isProcessEnding();
	}

	public @Nullable DrainGroup group() {
		return this.progress.group();
	}

	public Duration untilCutOff(DrainGroup group) {
		return this.progress.deadlines().untilCutOff(group);
	}

	public Duration untilLimit(@Nullable DrainGroup group) {
		return this.progress.deadlines().untilLimit(group);
	}

	public boolean anyHasWork(Predicate<Member> among) {
		return this.progress.anyHasWork(among);
	}

	/**
	 * Rule out exit code 0, because some of a library's work cannot be seen.
	 * @param work the work
	 * @param group the group that it counts in
	 * @param advice what the application can do about it
	 */
	public void cannotVouchFor(String work, DrainGroup group, String advice) {
		this.progress.findings().add(work, group, new Doubt(work, advice));
	}

	public void fail(Failure failure) {
		this.progress.fail(failure);
	}

	public LinkageErrorGuard linkageErrorGuard() {
		return new LinkageErrorGuard(this.progress);
	}

}
