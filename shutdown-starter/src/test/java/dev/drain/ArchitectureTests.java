package dev.drain;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

import com.tngtech.archunit.core.domain.InstanceofCheck;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.Architectures;
import org.junit.jupiter.api.Test;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

class ArchitectureTests {

	private static final JavaClasses starter = new ClassFileImporter()
		.withImportOption(new ImportOption.DoNotIncludeTests())
		.importPackages("dev.drain");

	@Test
	void importsPointTowardTheEngine() {
		List<String> base = List.of("support", "adapter", "process", "engine");
		Map<String, List<String>> mayUse = Map.ofEntries(Map.entry("support", List.of()),
				Map.entry("adapter", List.of("support")), Map.entry("library", List.of("adapter")),
				Map.entry("process", List.of("support")), Map.entry("engine", base),
				Map.entry("observe", List.of("support", "adapter", "engine")), Map.entry("scan", base),
				Map.entry("executors", plus(base, "scan")), Map.entry("pending", plus(base, "scan", "executors")),
				Map.entry("waiting", plus(base, "scan", "executors", "pending")),
				Map.entry("context", plus(base, "scan", "executors", "waiting")),
				Map.entry("web", plus(base, "executors")),
				Map.entry("dryrun", plus(base, "scan", "executors", "pending", "waiting", "context", "web", "observe")),
				Map.entry("rehearsal", plus(base, "web", "observe")));
		Architectures.LayeredArchitecture layers = Architectures.layeredArchitecture()
			.consideringOnlyDependenciesInLayers()
			.layer("api")
			.definedBy("dev.drain")
			.layer("wiring")
			.definedBy("dev.drain.autoconfigure");
		for (String part : mayUse.keySet()) {
			layers = layers.layer(part).definedBy("dev.drain.internal." + part + "..");
		}
		Architectures.LayeredArchitecture rules = layers.whereLayer("api").mayOnlyAccessLayers("process");
		for (String part : mayUse.keySet()) {
			rules = rules.whereLayer(part)
				.mayOnlyAccessLayers(Stream.concat(Stream.of("api"), mayUse.get(part).stream()).toArray(String[]::new));
		}
		rules.ensureAllClassesAreContainedInArchitecture().check(starter);
	}

	private static List<String> plus(List<String> layers, String... more) {
		return Stream.concat(layers.stream(), Stream.of(more)).toList();
	}

	@Test
	void nothingImportsALibrarysPackage() {
		assertThat(starter).flatMap(JavaClass::getDirectDependenciesFromSelf)
			.filteredOn((dependency) -> dependency.getTargetClass()
				.getPackageName()
				.startsWith("dev.drain.internal.library."))
			.isNotEmpty()
			.allMatch((dependency) -> dependency.getOriginClass()
				.getPackageName()
				.equals(dependency.getTargetClass().getPackageName()));
	}

	@Test
	void noWaitFollowsTheWallClock() {
		noClasses().should().callMethod(Instant.class, "now").check(starter);
	}

	@Test
	void publicApiShowsNoInternalType() {
		assertThat(starter.getPackage("dev.drain").getClasses()).flatMap(JavaClass::getMembers)
			.flatMap(JavaMember::getAllInvolvedRawTypes)
			.isNotEmpty()
			.noneMatch((type) -> type.getPackageName().startsWith("dev.drain."));
	}

	@Test
	void engineAndPlanNeverAskWhatKindAMemberIs() {
		assertThat(starter).filteredOn((type) -> type.getPackageName().matches(".*\\.(engine|context)"))
			.flatMap(JavaClass::getInstanceofChecks)
			.map(InstanceofCheck::getRawType)
			.filteredOn((type) -> type.isAssignableTo(Drainable.class))
			.map(JavaClass::getSimpleName)
			.containsOnly("Drainable");
	}

	@Test
	void onlyTheRealProcessTouchesSignalsExitAndHalt() {
		noClasses().that()
			.haveNameNotMatching(".*\\.process\\.(RealProcess|SignalHandlers|ShutdownHooks|EarlyExitHook)(\\$.*)?")
			.should()
			.callMethod(System.class, "exit", int.class)
			.orShould()
			.dependOnClassesThat()
			.belongToAnyOf(Runtime.class)
			.orShould()
			.dependOnClassesThat()
			.resideInAPackage("sun.misc")
			.check(starter);
	}

}
