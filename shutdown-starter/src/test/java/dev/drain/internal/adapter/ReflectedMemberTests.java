package dev.drain.internal.adapter;

import java.util.List;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import static org.assertj.core.api.Assertions.assertThat;

class ReflectedMemberTests {

	private static final String[] LIBRARY = { "com.example.MovedFrom", Library.class.getName() };

	@Test
	void memberIsReadFromTheClassThatDeclaresIt() {
		assertThat(new ReflectedMember("Collection queue", LIBRARY).of(new Subclass())).isEqualTo(List.of("task"));
		assertThat(new ReflectedMember("int size()", LIBRARY).of(new Subclass())).isEqualTo(1);
		assertThat(new ReflectedMember("int size()", LIBRARY).of("another class")).isNull();
	}

	@ParameterizedTest
	@ValueSource(strings = { "Map queue", "List backlog", "long size()", "int size(int)" })
	void memberThatIsMissingOrHasAnotherTypeHasChangedAndIsNotTakenForNull(String declaration) {
		ReflectedMember member = new ReflectedMember(declaration, LIBRARY);
		assertThat(member.isMissing()).isTrue();
		assertThat(member.isNullIn(new Library())).isFalse();
		assertThat(member).hasToString(declaration + " in " + Library.class.getName());
	}

	@Test
	void memberWhoseClassHasGoneIsMissingUnlessItsModuleIsAbsent() {
		assertThat(new ReflectedMember("List queue", "com.example.Moved").isMissing()).isTrue();
		assertThat(new ReflectedMember("List queue", "com.example.Moved").onlyWith(Library.class.getName()).isMissing())
			.isTrue();
		assertThat(new ReflectedMember("List queue", "com.example.Moved").onlyWith("com.example.Absent").isMissing())
			.isFalse();
	}

	static class Library {

		private final List<String> queue = List.of("task");

		private int size() {
			return this.queue.size();
		}

	}

	static class Subclass extends Library {

		private final String queue = "hides the library's";

	}

}
