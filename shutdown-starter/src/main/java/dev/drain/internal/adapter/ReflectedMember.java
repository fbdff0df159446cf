package dev.drain.internal.adapter;

import java.lang.invoke.VarHandle;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import org.springframework.aop.support.AopUtils;
import org.springframework.aot.hint.ExecutableMode;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.function.SingletonSupplier;

/**
 * A field or a method of a class that may be absent. It is looked up in the class that
 * declares it, so a subclass's member of the same name is not mistaken for it.
 */
public final class ReflectedMember extends Declaration<ReflectedMember> {

	private final String declaration;

	private final Supplier<Optional<Member>> member = SingletonSupplier
		.of(() -> Optional.ofNullable(owner()).map(this::declaredIn));

	private boolean intercepted;

	/**
	 * Declare a member.
	 * @param declaration the simple name of its type and its own name, as in
	 * {@code long timeout} or {@code void setLocked(boolean)}
	 * @param classNames the class that declares it, under each name that it has had
	 */
	public ReflectedMember(String declaration, String... classNames) {
		super(classNames);
		this.declaration = declaration;
	}

	/**
	 * Declare that the field will be {@linkplain #intercept intercepted}, for which a
	 * native image needs a hint.
	 * @return this declaration
	 */
	public ReflectedMember intercepted() {
		this.intercepted = true;
		return this;
	}

	private @Nullable Member find() {
		return this.member.get().orElse(null);
	}

	@Override
	public boolean exists() {
		return find() != null;
	}

	/**
	 * Read the field, or call the method.
	 * @param target the object
	 * @return the result, or {@code null} if the object has no such member
	 */
	public @Nullable Object of(@Nullable Object target) {
		if (target == null || !isIn(target)) {
			return null;
		}
		return (find() instanceof Method method) ? ReflectionUtils.invokeMethod(method, target)
				: ReflectionUtils.getField((Field) Objects.requireNonNull(find()), target);
	}

	public <T> @Nullable T of(@Nullable Object target, Class<T> type) {
		Object value = of(target);
		return type.isInstance(value) ? type.cast(value) : null;
	}

	public boolean isTrueOf(Object target) {
		return Boolean.TRUE.equals(of(target));
	}

	public <T> @Nullable T ofItsClass(Class<T> type) {
		return (find() instanceof Field field) ? type.cast(ReflectionUtils.getField(field, null)) : null;
	}

	/**
	 * Return the type of the method's only parameter.
	 * @return the type
	 */
	public Class<?> parameterType() {
		if (!(find() instanceof Method method)) {
			throw new NoSuchMethodError(toString());
		}
		return method.getParameterTypes()[0];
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
		Object value = of(target);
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
		return isIn(target) && of(target) == null;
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
		Object original = of(target);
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

	@Override
	void registerHints(RuntimeHints hints) {
		if (find() instanceof Field field) {
			hints.reflection().registerField(field);
			if (this.intercepted) {
				hints.proxies().registerJdkProxy(field.getType());
			}
		}
		else if (find() instanceof Method method) {
			hints.reflection().registerMethod(method, ExecutableMode.INVOKE);
		}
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
		catch (NoSuchFieldException | LinkageError ex) {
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
		return this.declaration + " in " + className();
	}

}
