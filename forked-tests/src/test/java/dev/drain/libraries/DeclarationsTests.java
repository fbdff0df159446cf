package dev.drain.libraries;

import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import org.aopalliance.intercept.MethodInterceptor;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.predicate.ReflectionHintsPredicates;
import org.springframework.aot.hint.predicate.RuntimeHintsPredicates;
import org.springframework.objenesis.SpringObjenesis;
import org.springframework.test.util.ReflectionTestUtils;
import org.springframework.util.function.ThrowingFunction;

import dev.drain.internal.adapter.Declaration;
import dev.drain.internal.adapter.Library;
import dev.drain.internal.adapter.NamedClass;
import dev.drain.internal.adapter.ReflectedMember;
import dev.drain.testing.Declarations;
import dev.drain.testing.NulledApp;
import dev.drain.testing.TestedVersions;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Whatever a library renames, the starter says so and does not exit 0.
 */
class DeclarationsTests {

	/**
	 * What some supported versions lack, together with its feature.
	 */
	private static final Pattern OPTIONAL = Pattern.compile(".*isAwaitAsyncResultsOnStop.*");

	static Stream<Arguments> declarations() {
		return TestedVersions.libraries()
			.stream()
			.filter(Declarations::isPresent)
			.flatMap((library) -> library.declarations()
				.stream()
				.filter(Declaration::exists)
				.map((declaration) -> Arguments.of(Named.of(library.name(), library), declaration)));
	}

	// InternalsIT has the core's. The first declaration of an adapter's library is the
	// class of a bean that has work.
	static Stream<Arguments> declarationsOfAdapters() {
		return declarations().filter((pair) -> {
			Library library = (Library) ((Named<?>) pair.get()[0]).getPayload();
			return library.getClass().getName().contains(".library.")
					&& library.declarations().get(0) instanceof NamedClass
					&& !OPTIONAL.matcher(pair.get()[1].toString()).matches();
		});
	}

	@ParameterizedTest
	@MethodSource("declarationsOfAdapters")
	void renamingGivesAWarningAndExitCode143IfTheLibraryIsInUse(Library library, Declaration<?> declaration) {

		Object bean = standInFor(library.declarations().get(0));
		Runnable restore = Declarations.hide(declaration);
		try (NulledApp app = new NulledApp()) {
			app.context.getBeanFactory().registerSingleton("inUse", bean);
			assertThat(app.start().log()).anyMatch(
					(line) -> line.startsWith("Not watched in a drain") && line.contains(library.name() + " has no"));
			assertThat(app.sigterm().advance(60_000).summary()).contains("Cannot vouch for drain").endsWith("Exit 143");
		}
		finally {
			restore.run();
		}
	}

	@ParameterizedTest
	@MethodSource("declarations")
	void nativeImageIsToldOfIt(Library library, Declaration<?> declaration) {
		RuntimeHints hints = new RuntimeHints();
		library.registerHints(hints, null);
		Object found = (declaration instanceof ReflectedMember) ? ReflectionTestUtils.invokeMethod(declaration, "find")
				: ownerOf(declaration);
		ReflectionHintsPredicates reflection = RuntimeHintsPredicates.reflection();
		assertThat((found instanceof Method method) ? reflection.onMethodInvocation(method)
				: ((found instanceof Field field) ? reflection.onFieldAccess(field)
						: reflection.onType((Class<?>) found)))
			.accepts(hints);
	}

	@Test
	void manualGivesTheTestedVersions() throws IOException {
		String pages;
		try (Stream<Path> files = Files.list(Path.of("../docs/libraries"))) {
			pages = files.map(ThrowingFunction.<Path, String>of(Files::readString)).collect(Collectors.joining());
		}
		List<String> documented = Pattern.compile("`([a-z][\\w-]+)` (\\d+\\.\\d+(?: to \\d+\\.\\d+)?)")
			.matcher(pages)
			.results()
			.map((claim) -> claim.group(1) + " " + claim.group(2))
			.toList();
		assertThat(TestedVersions.libraries()).flatMap(Library::testedVersions)
			.map(Object::toString)
			.isNotEmpty()
			.containsExactlyInAnyOrderElementsOf(documented);
	}

	private static Class<?> ownerOf(Declaration<?> declaration) {
		return ReflectionTestUtils.invokeMethod(declaration, "owner");
	}

	/**
	 * Return an object of a library's class that does nothing.
	 */
	private static Object standInFor(Declaration<?> beanClass) {
		Class<?> type = ownerOf(beanClass);
		if (Modifier.isFinal(type.getModifiers())) {
			return new SpringObjenesis().newInstance(type);
		}
		ProxyFactory proxy = new ProxyFactory();
		proxy.setTargetClass(type);
		proxy.setProxyTargetClass(true);
		proxy.addAdvice((MethodInterceptor) (call) -> {
			Class<?> result = call.getMethod().getReturnType();
			return (result.isPrimitive() && result != void.class) ? Array.get(Array.newInstance(result, 1), 0) : null;
		});
		return proxy.getProxy();
	}

}
