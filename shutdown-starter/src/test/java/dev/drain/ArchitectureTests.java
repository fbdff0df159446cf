package dev.drain;

import java.util.List;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.Architectures;
import org.junit.jupiter.api.Test;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

class ArchitectureTests {

	private static final JavaClasses starter = new ClassFileImporter()
		.withImportOption(new ImportOption.DoNotIncludeTests())
		.importPackages("dev.drain");

	@Test
	void importsPointTowardThePolicy() {
		Architectures.LayeredArchitecture layers = Architectures.layeredArchitecture()
			.consideringOnlyDependenciesInLayers()
			.layer("api")
			.definedBy("dev.drain")
			.layer("policy")
			.definedBy("..internal.policy")
			.whereLayer("api")
			.mayNotAccessAnyLayer()
			.whereLayer("policy")
			.mayOnlyAccessLayers("api");
		for (String part : List.of("lifecycle", "web", "workers", "stores", "observe")) {
			layers = layers.layer(part)
				.definedBy("dev.drain.internal." + part)
				.whereLayer(part)
				.mayOnlyAccessLayers("api", "policy");
		}
		layers.layer("wiring")
			.definedBy("dev.drain.autoconfigure")
			.ensureAllClassesAreContainedInArchitecture()
			.check(starter);
	}

	@Test
	void onlyTheRealProcessTouchesSignalsExitAndHalt() {
		noClasses().that()
			.haveNameNotMatching("dev\\.drain\\.(RealProcess|SignalHandlers|ShutdownHooks)(\\$.*)?")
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
