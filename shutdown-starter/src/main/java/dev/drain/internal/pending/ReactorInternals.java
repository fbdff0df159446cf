package dev.drain.internal.pending;

import dev.drain.internal.adapter.Library;
import dev.drain.internal.adapter.NamedClass;
import dev.drain.internal.adapter.ReflectedMember;

/**
 * What the starter expects of Reactor.
 */
public final class ReactorInternals extends Library {

	static final ReflectedMember SUBSCRIBER_DONE = new ReflectedMember("boolean done",
			"reactor.core.publisher.StrictSubscriber");

	static final ReflectedMember FUTURE_SUBSCRIPTION = new ReflectedMember("AtomicReference ref",
			"reactor.core.publisher.MonoToCompletableFuture");

	static final NamedClass FLUX_SUBSCRIBER = new NamedClass("reactor.core.publisher.LambdaSubscriber");

	static final NamedClass MONO_SUBSCRIBER = new NamedClass("reactor.core.publisher.LambdaMonoSubscriber");

	static final NamedClass FUTURE = new NamedClass("reactor.core.publisher.MonoToCompletableFuture");

	/**
	 * What Reactor wraps around a plain Reactive Streams subscriber.
	 */
	static final NamedClass STRICT_SUBSCRIBER = new NamedClass("reactor.core.publisher.StrictSubscriber");

	/**
	 * The wrappers that automatic context propagation adds.
	 */
	static final NamedClass FLUX_WRAPPER = new NamedClass(
			"reactor.core.publisher.FluxContextWriteRestoringThreadLocals$ContextWriteRestoringThreadLocalsSubscriber");

	static final NamedClass FUSEABLE_WRAPPER = new NamedClass(
			"reactor.core.publisher.FluxContextWriteRestoringThreadLocalsFuseable$FuseableContextWriteRestoringThreadLocalsSubscriber");

	static final NamedClass MONO_WRAPPER = new NamedClass(
			"reactor.core.publisher.MonoContextWriteRestoringThreadLocals$ContextWriteRestoringThreadLocalsSubscriber");

	public ReactorInternals() {
		super("Reactor");
	}

}
