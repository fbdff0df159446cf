package dev.drain.internal.engine;

import org.jspecify.annotations.Nullable;

import dev.drain.internal.process.ManagedProcess;

/**
 * Which of the applications in a process answers its signals and ends it.
 */
public final class Ownership {

	private final ManagedProcess process;

	private final ShutdownPolicy policy;

	private volatile @Nullable ShutdownPolicy predecessor;

	Ownership(ManagedProcess process, ShutdownPolicy policy) {
		this.process = process;
		this.policy = policy;
	}

	/**
	 * Become the owner, unless there is one.
	 */
	public void claim() {
		this.process.claim(this.policy);
	}

	/**
	 * Take the process over from a parent application, until this one has closed.
	 * @param parent the policy that owns the process
	 */
	public void succeed(ShutdownPolicy parent) {
		this.predecessor = parent;
		this.process.handOver(this.policy);
	}

	public boolean isOwner() {
		return owner() == this.policy;
	}

	@Nullable ShutdownPolicy owner() {
		return (this.process.owner() instanceof ShutdownPolicy owner) ? owner : null;
	}

	boolean hasSuccessor() {
		ShutdownPolicy owner = owner();
		return owner != null && owner.ownership().predecessor == this.policy;
	}

	void release() {
		ShutdownPolicy predecessor = this.predecessor;
		if (predecessor != null) {
			this.process.handOver(predecessor);
		}
		else if (!hasSuccessor()) {
			this.process.release();
		}
	}

}
