package dev.drain.internal.support;

import java.lang.invoke.VarHandle;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import org.springframework.aop.support.AopUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.function.SingletonSupplier;

/**
 * A field or a method of a class that may be absent. It is looked up in the class that
 * declares it, so a subclass's member of the same name is not mistaken for it.
 */
public final class ReflectedMember {

	private final String declaration;

	private final List<String> classNames;

	private final Supplier<Lookup> lookup = SingletonSupplier.of(this::lookUp);

	/**
	 * Declare a member.
	 * @param declaration the simple name of its type and its own name, as in
	 * {@code long timeout} or {@code void setLocked(boolean)}
	 * @param classNames the class that declares it, under each name that it has had
	 */
	public ReflectedMember(String declaration, String... classNames) {
		this.declaration = declaration;
		this.classNames = List.of(classNames);
	}

	/**
	 * Return the member.
	 * @return the field or the method, or {@code null} if it is not there as declared
	 */
	public @Nullable Member find() {
		return this.lookup.get().member();
	}

	/**
	 * Return whether the class is present, but the member is missing or has another type.
	 */
	boolean hasChanged() {
		return this.lookup.get().owner() != null && find() == null;
	}

	@Nullable Object get(@Nullable Object target) {
		if (target == null || !isIn(target)) {
			return null;
		}
		return (find() instanceof Method method) ? ReflectionUtils.invokeMethod(method, target)
				: ReflectionUtils.getField((Field) Objects.requireNonNull(find()), target);
	}

	/**
	 * Read a static field.
	 * @param <T> the type of the result
	 * @param type the type of the result
	 * @return the result, or {@code null} if there is no such field
	 */
	public <T> @Nullable T getStatic(Class<T> type) {
		return (find() instanceof Field field) ? type.cast(ReflectionUtils.getField(field, null)) : null;
	}

	/**
	 * Read a field or call a getter that never gives {@code null}.
	 * @param <T> the type of the result
	 * @param target the object
	 * @param type the type of the result
	 * @return the result
	 * @throws LinkageError if the object has no such member, as for a public one
	 */
	public <T> T require(Object target, Class<T> type) {
		Object value = get(target);
		if (!type.isInstance(value)) {
			throw new NoSuchFieldError(toString());
		}
		return type.cast(value);
	}

	/**
	 * Call the method.
	 * @param target the object, or {@code null} if the method is static
	 * @param arguments the arguments
	 * @return the result
	 * @throws LinkageError if there is no such method, as for a public one
	 */
	public @Nullable Object call(@Nullable Object target, Object... arguments) {
		if (!(find() instanceof Method method)) {
			throw new NoSuchMethodError(toString());
		}
		return ReflectionUtils.invokeMethod(method, target, arguments);
	}

	/**
	 * Return whether the field is there, and is {@code null}.
	 * @param target the object
	 * @return whether that is sure
	 */
	public boolean isNullIn(Object target) {
		return isIn(target) && get(target) == null;
	}

	public void set(Object target, @Nullable Object value) {
		if (isIn(target) && find() instanceof Field field) {
			ReflectionUtils.setField(field, target, value);
		}
	}

	/**
	 * Put a proxy in a field whose type is an interface, unless the field is empty.
	 * @param target the object
	 * @param methodName the method to intercept. Calls of the others are passed on
	 * @param handler handles those calls, and is given the original in place of the proxy
	 */
	public void intercept(Object target, String methodName, InvocationHandler handler) {
		Object original = get(target);
		if (original != null && find() instanceof Field field) {
			Object proxy = Proxy.newProxyInstance(field.getType().getClassLoader(), new Class<?>[] { field.getType() },
					(self, method, arguments) -> method.getName().equals(methodName)
							? handler.invoke(original, method, arguments)
							: AopUtils.invokeJoinpointUsingReflection(original, method, arguments));
			// The library's threads read the field without a lock
			VarHandle.releaseFence();
			set(target, proxy);
		}
	}

	/**
	 * Return whether an object has the member.
	 * @param target the object
	 * @return whether it has
	 */
	public boolean isIn(Object target) {
		Member member = find();
		return member != null && member.getDeclaringClass().isInstance(target);
	}

	private Lookup lookUp() {
		for (String className : this.classNames) {
			try {
				Class<?> owner = Class.forName(className, false, getClass().getClassLoader());
				return new Lookup(owner, declaredIn(owner));
			}
			catch (ClassNotFoundException | LinkageError ex) {
				// It is absent, or supports a library that is
			}
		}
		return new Lookup(null, null);
	}

	private @Nullable Member declaredIn(Class<?> owner) {
		String name = this.declaration.substring(this.declaration.indexOf(' ') + 1);
		try {
			if (name.endsWith(")")) {
				return Stream.of(owner.getDeclaredMethods())
					.filter((method) -> name.startsWith(method.getName()) && signatureOf(method).equals(name)
							&& isExpected(method.getReturnType()) && method.trySetAccessible())
					.findFirst()
					.orElse(null);
			}
			Field field = owner.getDeclaredField(name);
			return (isExpected(field.getType()) && field.trySetAccessible()) ? field : null;
		}
		catch (NoSuchFieldException ex) {
			return null;
		}
	}

	private static String signatureOf(Method method) {
		return Stream.of(method.getParameterTypes())
			.map(Class::getSimpleName)
			.collect(Collectors.joining(", ", method.getName() + "(", ")"));
	}

	private boolean isExpected(@Nullable Class<?> type) {
		return type != null && (this.declaration.startsWith(type.getSimpleName() + " ")
				|| isExpected(type.getSuperclass()) || Stream.of(type.getInterfaces()).anyMatch(this::isExpected));
	}

	@Override
	public String toString() {
		Class<?> owner = this.lookup.get().owner();
		return this.declaration + " in " + ((owner != null) ? owner.getName() : this.classNames.get(0));
	}

	private record Lookup(@Nullable Class<?> owner, @Nullable Member member) {
	}

}
