package dev.drain.testing;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

import javax.tools.ToolProvider;

import org.springframework.util.FileSystemUtils;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Applications on a class path of their own: Spring Boot and one library.
 *
 * <pre class="code">
 * BesidePlainBoot.stop(LibraryProject.named("flowable").fork("Jobs")).assertExit(0);
 * </pre>
 *
 * A project is a folder in {@code src/libraries}, with a {@code pom.xml}, Java or Kotlin
 * sources in the package {@code dev.drain.projects}, and any resources. It is resolved
 * and compiled when a test first names it. With {@code -Dversions=oldest} it gets the
 * library's oldest version.
 */
public final class LibraryProject {

	private static final String PACKAGE = "dev.drain.projects.";

	private static final Map<String, LibraryProject> built = new HashMap<>();

	private final String classPath;

	private LibraryProject(String classPath) {
		this.classPath = classPath;
	}

	// Synchronized, since Maven does not lock its local repository
	public static synchronized LibraryProject named(String name) throws IOException, InterruptedException {
		if (!built.containsKey(name)) {
			built.put(name, build(Path.of("src", "libraries", name).toAbsolutePath(),
					Path.of("target", "libraries", name).toAbsolutePath()));
		}
		return built.get(name);
	}

	/**
	 * Describe an application that {@link Launcher} runs on this class path.
	 * @param sources the simple names of its configuration classes
	 * @return the application
	 */
	public ForkedApp.Builder fork(String... sources) {
		return ForkedApp.on(this.classPath, Stream.of(sources).map(PACKAGE::concat).toList());
	}

	/**
	 * Return the class path, for a server that has a main class of its own.
	 * @return its entries, with absolute paths
	 */
	public String classPath() {
		return this.classPath;
	}

	private static LibraryProject build(Path folder, Path target) throws IOException, InterruptedException {
		FileSystemUtils.deleteRecursively(target);
		Path classes = Files.createDirectories(target.resolve("classes"));
		// The copy brings the resources
		FileSystemUtils.copyRecursively(folder, classes);
		String classPath = String.join(File.pathSeparator, classes.toString(), resolve(folder, target),
				Stack.ownClasses());
		compileKotlin(folder, classes, classPath);
		compile(folder, classes, classPath);
		return new LibraryProject(classPath);
	}

	private static String resolve(Path folder, Path target) throws IOException, InterruptedException {
		Path jars = target.resolve("jars");
		run("mvn", "--batch-mode", "--quiet", "--activate-profiles", (TestedVersions.OLDEST ? "" : "!") + "oldest",
				"--file", folder.toString(), "dependency:build-classpath", "-DincludeScope=runtime",
				"-Dmdep.outputFile=" + jars);
		String classPath = Files.readString(jars).strip();
		String project = folder.getFileName().toString();
		// The main class path has the newest SQS
		TestedVersions.assertClaimed(classPath, TestedVersions.OLDEST || project.equals("sqs"),
				(artifact) -> artifact.contains(project));
		return classPath;
	}

	private static List<String> sources(Path folder, String extension) throws IOException {
		try (Stream<Path> files = Files.walk(folder)) {
			return files.map(Path::toString).filter((file) -> file.endsWith(extension)).toList();
		}
	}

	// With the compiler that the project's own pom brings
	private static void compileKotlin(Path folder, Path classes, String classPath)
			throws IOException, InterruptedException {
		if (!sources(folder, ".kt").isEmpty()) {
			run(ForkedApp.java(), "-cp", classPath, "org.jetbrains.kotlin.cli.jvm.K2JVMCompiler", "-no-stdlib",
					"-no-reflect", "-jvm-target", "17", "-cp", classPath, "-d", classes.toString(), folder.toString());
		}
	}

	private static void run(String... command) throws IOException, InterruptedException {
		Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
		String output = new String(process.getInputStream().readAllBytes());
		assertThat(process.waitFor()).as("the exit code of %s, after:%n%s", command[0], output).isZero();
	}

	private static void compile(Path folder, Path classes, String classPath) throws IOException {
		List<String> sources = sources(folder, ".java");
		if (sources.isEmpty()) {
			return;
		}
		List<String> arguments = new ArrayList<>(List.of("--release", "17", "-encoding", "UTF-8", "-g", "-parameters",
				"-proc:none", "-sourcepath", "", "-cp", classPath, "-d", classes.toString()));
		arguments.addAll(sources);
		ByteArrayOutputStream output = new ByteArrayOutputStream();
		int code = ToolProvider.getSystemJavaCompiler().run(null, output, output, arguments.toArray(String[]::new));
		assertThat(code).as("the compiler's exit code, after:%n%s", output).isZero();
	}

}
