package dev.drain.internal.engine;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import org.springframework.aop.support.AopUtils;
import org.springframework.context.Lifecycle;
import org.springframework.util.ClassUtils;

import dev.drain.DrainTurn;
import dev.drain.Drainable;
import dev.drain.internal.adapter.Library;

/**
 * Keeps an adapter from failing on a version of its library that it does not link with.
 * That can show at any call, since the JVM links each when it is first made.
 */
public final class LinkageErrorGuard {

	private final Members members;

	private final Findings findings;

	private volatile @Nullable Throwable failure;

	public LinkageErrorGuard(Members members, Findings findings) {
		this.members = members;
		this.findings = findings;
	}

	/**
	 * Make a call to an adapter, and report its library as not watched if that does not
	 * link.
	 * @param call the call
	 */
	public void runIfItLinks(Runnable call) {
		try {
			call.run();
		}
		catch (LinkageError ex) {
			report(ex);
		}
	}

	/**
	 * Return a {@code Drainable} that leaves a bean to Spring's own stop wherever the
	 * adapter's does not link. A drain then exits 143, unless the bean is ignored.
	 * @param adapted what an adapter has made of the bean
	 * @param beanName the bean's name
	 * @param bean the bean
	 * @return the same, guarded
	 */
	public Drainable guard(Drainable adapted, String beanName, Object bean) {
		String name = adapted.drainName(beanName);
		boolean stopsIt = adapted.drainTurn() == DrainTurn.WITH_INTAKE || adapted.drainTurn() == DrainTurn.AT_STOP;
		Drainable fallback = (stopsIt && bean instanceof Lifecycle lifecycle) ? Drainable.stopping(lifecycle)
				: (timeLeft) -> {
				};
		InvocationHandler calls = (proxy, method, arguments) -> {
			try {
				return AopUtils.invokeJoinpointUsingReflection(adapted, method, arguments(arguments));
			}
			catch (Throwable ex) {
				report(linkageErrorIn(ex, adapted).orElseThrow(() -> ex));
				return AopUtils.invokeJoinpointUsingReflection(fallback, method, arguments(arguments));
			}
			finally {
				Throwable failure = this.failure;
				if (failure != null) {
					this.members.couldNotCount(name, failure);
				}
			}
		};
		return (Drainable) Proxy.newProxyInstance(Drainable.class.getClassLoader(), new Class<?>[] { Drainable.class },
				calls);
	}

	private static Object[] arguments(Object @Nullable [] arguments) {
		return (arguments != null) ? arguments : new Object[0];
	}

	// One from further down is the application's or the library's own failure
	private static Optional<Throwable> linkageErrorIn(Throwable failure, Drainable adapted) {
		return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
			.limit(5)
			.filter((cause) -> cause instanceof LinkageError && wasThrownBy(adapted, cause))
			.findFirst();
	}

	private static boolean wasThrownBy(Drainable adapted, Throwable error) {
		return Stream.of(error.getStackTrace())
			.map((frame) -> ClassUtils.getPackageName(frame.getClassName()))

			.limit(1)
			.anyMatch((thrower) -> thrower.equals(adapted.getClass().getPackageName())
					|| thrower.equals(Library.class.getPackageName())
					|| thrower.startsWith("dev.drain.internal.library."));
	}

	public void report(Throwable error) {
		this.failure = error;
		this.findings.unsupportedVersion(error);
	}

}
