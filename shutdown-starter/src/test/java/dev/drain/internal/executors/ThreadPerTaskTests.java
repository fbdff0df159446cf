package dev.drain.internal.executors;

import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import org.springframework.beans.BeanUtils;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.task.SimpleAsyncTaskExecutor;

import static org.assertj.core.api.Assertions.assertThat;

class ThreadPerTaskTests {

	@Test
	void executorIsLeftAsItIsOnceSpringHasRenamedItsField(@TempDir Path folder) throws Exception {
		assertThat(new Probe().call()).isTrue();
		String file = SimpleAsyncTaskExecutor.class.getName().replace('.', '/') + ".class";
		String bytes = new ClassPathResource(file).getContentAsString(StandardCharsets.ISO_8859_1);
		Files.createDirectories(folder.resolve(file).getParent());
		Files.writeString(folder.resolve(file), bytes.replace("virtualThreadDelegate", "renamedThreadDelegate"),
				StandardCharsets.ISO_8859_1);
		List<URL> classPath = new ArrayList<>(List.of(folder.toUri().toURL()));
		for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
			classPath.add(Path.of(entry).toUri().toURL());
		}
		try (URLClassLoader loader = new URLClassLoader(classPath.toArray(URL[]::new),
				ClassLoader.getPlatformClassLoader())) {
			Callable<?> probe = (Callable<?>) BeanUtils.instantiateClass(loader.loadClass(Probe.class.getName()));
			assertThat(probe.call()).isEqualTo(false);
		}
	}

	/**
	 * Tells whether watching an executor changes how it makes its threads.
	 */
	static class Probe implements Callable<Boolean> {

		@Override
		public Boolean call() {
			SimpleAsyncTaskExecutor executor = new SimpleAsyncTaskExecutor();
			new PoolFinder().watch(executor);
			return executor.getThreadFactory() != null;
		}

	}

}
