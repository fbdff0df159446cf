package dev.drain.autoconfigure;

import java.util.List;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.predicate.RuntimeHintsPredicates;

import static org.assertj.core.api.Assertions.assertThat;

class DrainRuntimeHintsTests {

	static List<String> members() {
		return DrainRuntimeHints.MEMBERS;
	}

	@ParameterizedTest
	@MethodSource("members")
	void memberIsWhereTheStarterLooksForItAndHasAHint(String line) throws Exception {
		RuntimeHints hints = new RuntimeHints();
		new DrainRuntimeHints().registerHints(hints, getClass().getClassLoader());
		List<String> words = List.of(line.split(" "));
		Class<?> type = Class.forName(words.get(0), false, getClass().getClassLoader());
		for (String member : words.subList(1, words.size())) {
			assertThat(member.endsWith("()")
					? RuntimeHintsPredicates.reflection()
						.onMethodInvocation(type.getDeclaredMethod(member.replace("()", "")))
					: RuntimeHintsPredicates.reflection().onFieldAccess(type.getDeclaredField(member)))
				.accepts(hints);
		}
	}

}
