package dev.drain.internal.adapter;

import java.util.List;
import java.util.stream.Stream;

import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;

import dev.drain.internal.support.Stacks;

/**
 * A method of a library that shows on a stack what its thread is doing.
 */
public final class Frame extends Declaration<Frame> {

	private final String method;

	private final String code;

	/**
	 * Declare a frame.
	 * @param className the class that declares the method
	 * @param method the start of the method's name
	 */
	public Frame(String className, String method) {
		this(className, method, className + "." + method);
	}

	private Frame(String className, String method, String code) {
		super(className);
		this.method = method;
		this.code = code;
	}

	/**
	 * Declare the frames of a class and of the classes that are nested in it.
	 * @param className the class
	 * @return the declaration
	 */
	public static Frame anyIn(String className) {
		return new Frame(className, "", className);
	}

	@Override
	public boolean exists() {
		Class<?> owner = owner();
		try {
			return owner != null && (this.method.isEmpty() || Stream.of(owner.getDeclaredMethods())
				.anyMatch((declared) -> declared.getName().startsWith(this.method)));
		}
		catch (LinkageError ex) {
			// Another method has the type of an absent library, so this cannot be checked
			return true;
		}
	}

	public boolean matches(StackTraceElement frame) {
		return Stacks.isIn(frame, this.code);
	}

	public boolean isIn(StackTraceElement[] stack) {
		return Stacks.contains(stack, this.code);
	}

	public boolean isOnTheStackOf(Thread thread) {
		return isIn(thread.getStackTrace());
	}

	/**
	 * Find the platform threads that are inside it. This pauses the whole JVM.
	 * @return the threads
	 */
	public List<Thread> threads() {
		return Stacks.threadsWhere(this::isIn);
	}

	@Override
	void registerHints(RuntimeHints hints) {
		Class<?> owner = owner();
		if (owner != null) {
			hints.reflection().registerType(owner, MemberCategory.INVOKE_DECLARED_METHODS);
		}
	}

	@Override
	public String toString() {
		return this.code;
	}

}
