package dev.drain.internal.context;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

import org.springframework.util.function.SingletonSupplier;

import dev.drain.DrainGroup;
import dev.drain.DrainSnapshot.Stage;
import dev.drain.DrainTurn;
import dev.drain.internal.engine.Member;
import dev.drain.internal.engine.Step;
import dev.drain.internal.waiting.ApplicationWait;

/**
 * A list of steps that is being written, in the words that {@link DrainCoordinator} uses
 * for the order of a drain. Writing a step changes nothing.
 */
final class Steps {

	private final List<Step> list = new ArrayList<>();

	private final ContextBeans beans;

	private final BeanCallbacks callbacks;

	private final MemberDrain members;

	private final ApplicationWait wait;

	// Not before the closed event is over, since its listeners may create lazy beans
	private final Supplier<StopOrder> stopOrder;

	private Stage stage = Stage.DELAY;

	Steps(ContextBeans beans, BeanCallbacks callbacks, MemberDrain members, ApplicationWait wait) {
		this.beans = beans;
		this.callbacks = callbacks;
		this.members = members;
		this.wait = wait;
		this.stopOrder = SingletonSupplier.of(() -> new StopOrder(beans, new Stops()));
	}

	List<Step> list() {
		return List.copyOf(this.list);
	}

	void enter(Stage stage) {
		this.stage = stage;
	}

	void add(String action, Runnable callback) {
		add(action, List.of(), callback);
	}

	private void add(String action, List<String> names, Runnable callback) {
		this.list.add(new Step(this.stage, action, names, callback));
	}

	private void add(String action, Member member, Consumer<Member> callback) {
		add(action, List.of(member.name()), () -> callback.accept(member));
	}

	void notifyMembers() {
		this.beans.members().forEach((member) -> add("notify", member, this.members::notifyOfTheSignal));
	}

	void stopIntake() {
		for (Member member : this.beans.members()) {
			if (member.turn() != DrainTurn.AT_STOP) {
				add("stop intake", member, this.members::stopIntake);
			}
		}
		if (this.beans.haveOwnProcessor()) {
			// It would stop the listener containers under their default limits
			stopListeners();
		}
	}

	void stopListeners() {
		this.stopOrder.get().beginIntake();
	}

	/**
	 * Stop the lifecycle beans that are left, down to and including a phase.
	 */
	void stopBeansDownTo(int phase) {
		this.stopOrder.get().downTo(phase);
	}

	/**
	 * Drain a group's members side by side, and meanwhile stop the beans that the user
	 * has named in it.
	 */
	void drain(DrainGroup group) {
		List<String> names = this.beans.members()
			.stream()
			.filter((member) -> member.beanName() != null && member.group() == group)
			.map(Member::name)
			.toList();
		add("drain", () -> this.members.start(group));
		// Those of the last group close with the stores
		for (String name : (group != DrainGroup.STORES) ? this.beans.settings().beans(group) : List.<String>of()) {
			if (this.beans.lifecycles().containsKey(name)) {
				this.stopOrder.get().stopNow(name);
			}
			else {
				add("destroy", List.of(name), () -> {
					this.members.await(name);
					this.callbacks.destroy(name);
				});
			}
		}
		add("await", names, () -> {
			this.members.await(group);
			// The workers' counts are asked by the wait that follows them
			if (group != DrainGroup.WORKERS) {
				this.members.awaitIdle();
			}
		});
	}

	/**
	 * Destroy beans, and wait after each for the work that it hands on.
	 */
	void destroy(List<String> names) {
		destroy(names, (name) -> this.wait.afterCallbacksOf(List.of(name)));
	}

	/**
	 * Destroy beans whose callbacks hand on no work that could still be awaited.
	 */
	void close(List<String> names) {
		destroy(names, (name) -> {
		});
	}

	private void destroy(List<String> names, Consumer<String> afterwards) {
		Set<String> executors = this.beans.executors();
		for (String name : names) {
			this.stopOrder.get().stopNow(name);
			if (executors.contains(name)) {
				add("await tasks", List.of(name), () -> this.wait.beforeDestroying(name));
			}
			if (isStillToBeDestroyed(name)) {
				add("destroy", List.of(name), () -> {
					this.callbacks.destroy(name);
					afterwards.accept(name);
				});
			}
		}
	}

	private boolean isStillToBeDestroyed(String name) {
		DrainGroup group = this.beans.settings().groupOf(name);
		return (group != null) ? group == DrainGroup.STORES || this.beans.lifecycles().containsKey(name)
				: this.beans.callbacks().contains(name);
	}

	/**
	 * Writes the steps for the stops that the {@link StopOrder} puts in order.
	 */
	private final class Stops implements StopOrder.Listener {

		@Override
		public void stop(String beanName) {
			add("stop", List.of(beanName), () -> Steps.this.callbacks.stop(beanName));
		}

		@Override
		public void stop(Member member) {
			add("stop intake", member, Steps.this.members::stopIntake);
			await(member);
		}

		@Override
		public void begin(Member member) {
			add("stop", member, Steps.this.members::begin);
		}

		@Override
		public void await(Member member) {
			add("drain", member, (drained) -> Steps.this.callbacks.expect(Steps.this.members.drain(drained)));
		}

		@Override
		public void awaitStops() {
			add("await stops", Steps.this.callbacks::awaitStops);
		}

		@Override
		public void awaitWorkOf(List<String> beanNames) {
			add("await tasks", () -> Steps.this.wait.afterCallbacksOf(beanNames));
		}

	}

}
