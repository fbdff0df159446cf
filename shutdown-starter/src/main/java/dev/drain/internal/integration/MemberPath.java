package dev.drain.internal.integration;

import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import org.springframework.core.ResolvableType;
import org.springframework.util.ReflectionUtils;

/**
 * Fields and methods that lead on from a bean, such as {@code subscriber.state()}. They
 * may be private. A map stands for each of its values, and {@code null} for none.
 *
 * @param members the fields and methods
 */
record MemberPath(List<Member> members) {

	/**
	 * Look a path up by its declared types, so that a change shows at start-up.
	 * @throws LinkageError if a member is missing, as for one that is called directly
	 */
	static MemberPath of(Class<?> start, String path) {
		List<Member> members = new ArrayList<>();
		Class<?> owner = start;
		for (String name : path.split("\\.", -1)) {
			ResolvableType type;
			if (name.endsWith("()")) {
				Method method = require(ReflectionUtils.findMethod(owner, name.replace("()", "")),
						owner.getName() + "." + name);
				ReflectionUtils.makeAccessible(method);
				members.add(method);
				type = ResolvableType.forMethodReturnType(method);
			}
			else {
				Field field = require(ReflectionUtils.findField(owner, name), owner.getName() + "." + name);
				ReflectionUtils.makeAccessible(field);
				members.add(field);
				type = ResolvableType.forField(field);
			}
			owner = (Map.class.isAssignableFrom(type.toClass()) ? type.asMap().getGeneric(1) : type).toClass();
		}
		return new MemberPath(members);
	}

	static <M extends Member> M require(@Nullable M member, String name) {
		if (member == null) {
			throw new IncompatibleClassChangeError("no " + name);
		}
		return member;
	}

	List<Object> follow(Object bean) {
		Stream<Object> values = Stream.of(bean);
		for (Member member : this.members) {
			values = values.flatMap((target) -> {
				Object value = (member instanceof Method method) ? ReflectionUtils.invokeMethod(method, target)
						: ReflectionUtils.getField((Field) member, target);
				return (value instanceof Map<?, ?> map) ? map.values().stream() : Stream.ofNullable(value);
			});
		}
		return values.toList();
	}

}
