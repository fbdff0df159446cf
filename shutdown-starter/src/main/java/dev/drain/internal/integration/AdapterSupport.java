package dev.drain.internal.integration;

import java.time.Duration;
import java.util.Collection;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

import javax.sql.DataSource;

import org.jspecify.annotations.Nullable;

import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.jdbc.EmbeddedDatabaseConnection;
import org.springframework.context.Phased;
import org.springframework.util.ClassUtils;

import dev.drain.DrainGroup;
import dev.drain.DrainTurn;
import dev.drain.internal.engine.Callers;
import dev.drain.internal.engine.Doubt;
import dev.drain.internal.engine.LinkageErrorGuard;
import dev.drain.internal.engine.Member;
import dev.drain.internal.engine.Progress;
import dev.drain.internal.process.ManagedProcess;
import dev.drain.internal.support.Poll;
import dev.drain.internal.support.Stacks;

/**
 * What the starter's own adapters may use of a drain, beyond the public API.
 * <p>
 * A <em>caller</em> is a thread that has called {@code System.exit} or {@code close()}.
 * It is waiting for the drain, so an adapter must neither wait for it nor interrupt it.
 */
public final class AdapterSupport {

	private final ManagedProcess process;

	private final Progress progress;

	private final Callers callers;

	private final ListableBeanFactory beanFactory;

	public AdapterSupport(ManagedProcess process, Progress progress, Callers callers, ListableBeanFactory beanFactory) {
		this.process = process;
		this.progress = progress;
		this.callers = callers;
		this.beanFactory = beanFactory;
	}

	public ManagedProcess process() {
		return this.process;
	}

	public void spawn(String name, Runnable action) {
		this.process.spawn(name, action);
	}

	/**
	 * Note that the application serves calls from other services, and so needs the delay.
	 */
	public void noteServer() {
		this.progress.noteServer();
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

	boolean isAwaited(@Nullable String beanName) {
		return beanName != null
				&& this.progress.awaitedMembers().stream().anyMatch((member) -> beanName.equals(member.beanName()));
	}

	boolean isNamedInAGroup(String beanName) {
		return this.progress.settings().groupOf(beanName) != null;
	}

	/**
	 * Return when to drain a library's bean.
	 * @param bean the bean
	 * @param defaultPhase the phase that the library gives such a bean
	 * @param turn the turn for a bean in that phase
	 * @return that turn, unless the user has lowered the phase. The bean then stops there
	 */
	public static DrainTurn turnOf(Object bean, int defaultPhase, DrainTurn turn) {
		return (bean instanceof Phased phased && phased.getPhase() < defaultPhase) ? DrainTurn.AT_STOP : turn;
	}

	public Duration untilCutOff(DrainGroup group) {
		return this.progress.deadlines().untilCutOff(group);
	}

	/**
	 * Give a library's backlog back, once no other work is running that may be waiting
	 * for it.
	 * @param jobFrame the library's code that runs a job
	 * @param giveBack does it, on a thread of its own
	 */
	void afterTheOtherWork(String jobFrame, Runnable giveBack) {
		spawn("drain-give-back", () -> {
			while (group() != null && hasThreadsOutside(jobFrame)) {
				// Not more often, since reading the stacks pauses the JVM
				LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
			}
			giveBack.run();
		});
	}

	private boolean hasThreadsOutside(String jobFrame) {
		return this.progress.awaitedMembers()
			.stream()
			.filter((member) -> member.count() > 0)
			.flatMap((member) -> Stream.ofNullable(member.reportedBacklog()))
			.flatMap((backlog) -> backlog.threads().stream())
			.anyMatch((thread) -> !isCaller(thread) && !Stacks.isInside(thread, jobFrame));
	}

	/**
	 * Return whether jobs that are left in a database may vanish with the process.
	 * @return whether any {@link DataSource} is embedded
	 */
	public boolean hasDatabaseInMemory() {
		return ClassUtils.isPresent("org.springframework.boot.jdbc.EmbeddedDatabaseConnection",
				getClass().getClassLoader())
				&& this.beanFactory.getBeansOfType(DataSource.class, false, false)
					.values()
					.stream()
					.anyMatch(EmbeddedDatabaseConnection::isEmbedded);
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

	public LinkageErrorGuard linkageErrorGuard() {
		return new LinkageErrorGuard(this.progress);
	}

	public boolean isCaller(Thread thread) {
		return this.callers.include(thread);
	}

	public boolean areAllCallers(Collection<Thread> threads) {
		return this.callers.includeAll(threads);
	}

	long countCallers(Collection<Thread> threads) {
		return threads.stream().filter(this::isCaller).count();
	}

	/**
	 * Count the callers among the jobs of a library that hides its threads. Virtual
	 * threads are not seen.
	 * @param jobFrame the library's code that runs a job
	 */
	long countCallersInside(String jobFrame) {
		return Stacks.liveThreads()
			.stream()
			.filter((thread) -> isCaller(thread) && Stacks.isInside(thread, jobFrame))
			.count();
	}

	/**
	 * Wait until no thread is busy, other than callers.
	 * @param busy supplies the threads that have work in progress
	 */
	public void awaitAllButCallers(Supplier<Collection<Thread>> busy) throws InterruptedException {
		Poll.whileTrue(() -> !areAllCallers(busy.get()));
	}

	public void interruptAllButCallers(Collection<Thread> threads) {
		this.callers.interruptOthers(threads);
	}

	/**
	 * Run a library's stop and wait for it, unless it is waiting for a caller and so will
	 * never end. It gets a thread of its own, which the drain does not interrupt.
	 * @param stop the stop
	 * @param waitsForCaller whether a caller holds up the stop
	 */
	void awaitStop(Callable<?> stop, BooleanSupplier waitsForCaller) throws Exception {
		awaitStop(new FutureTask<>(stop), waitsForCaller);
	}

	// For a stop that may have been begun earlier, since a FutureTask runs only once
	void awaitStop(FutureTask<?> task, BooleanSupplier waitsForCaller) throws Exception {
		spawn(Thread.currentThread().getName() + "-stop", task);
		boolean over = false;
		while (!over) {
			over = hasEnded(task) || waitsForCaller.getAsBoolean();
		}
	}

	private static boolean hasEnded(Future<?> stop) throws Exception {
		try {
			stop.get(100, TimeUnit.MILLISECONDS);
			return true;
		}
		catch (ExecutionException ex) {
			throw (ex.getCause() instanceof Exception cause) ? cause : ex;
		}
		catch (TimeoutException ex) {
			return false;
		}
	}

}
