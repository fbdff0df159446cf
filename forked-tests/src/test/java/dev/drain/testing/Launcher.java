package dev.drain.testing;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.util.StringUtils;

/**
 * The main class of a forked application. It takes orders on standard input, and ends
 * with the test that started it.
 */
@EnableAutoConfiguration
public class Launcher {

	private static final CompletableFuture<ConfigurableApplicationContext> context = new CompletableFuture<>();

	public static void main(String[] args) throws Exception {
		launch(new SpringApplicationBuilder(), args);
	}

	/**
	 * Run the sources that the test has named.
	 * @param builder the application, which may have been given a parent
	 * @param args the arguments of {@code main}
	 */
	public static void launch(SpringApplicationBuilder builder, String[] args) throws Exception {
		List<Class<?>> sources = new ArrayList<>(List.of(Launcher.class));
		for (String name : StringUtils.commaDelimitedListToStringArray(System.getProperty("sources"))) {
			sources.add(Class.forName(name));
		}
		Thread main = Thread.currentThread();
		// An exiting JVM waits 300 ms for a reading thread, which spoils benchmarks
		if (!Boolean.getBoolean("deaf")) {
			Fixtures.daemon("orders", Launcher::takeOrders);
		}
		Fixtures.daemon("ready", () -> {
			main.join();
			if (context.isDone()) {
				Fixtures.event("ready");
			}
		});
		ConfigurableApplicationContext started = builder.sources(sources.toArray(Class<?>[]::new))
			.listeners(new Closing())
			.run(args);
		for (String port : List.of("local.server.port", "local.management.port")) {
			System.out.println(port + "=" + started.getEnvironment().getProperty(port));
		}
		context.complete(started);
		started.getBeanProvider(AfterRun.class).ifAvailable((job) -> job.run());
	}

	private static void close() {
		Thread closer = new Thread(() -> context.join().close());
		closer.setDaemon(false);
		closer.start();
	}

	private static void takeOrders() throws IOException {
		BufferedReader orders = new BufferedReader(new InputStreamReader(System.in));
		for (String order = orders.readLine(); order != null; order = orders.readLine()) {
			String[] words = order.split(" ", 2);
			switch (words[0]) {
				case "open" -> Fixtures.open(words[1]);
				case "exit" -> new Thread(() -> System.exit(Integer.parseInt(words[1]))).start();
				case "close" -> close();
				case "leave" -> {
					Fixtures.event("deaf");
					return;
				}
				default -> throw new IllegalArgumentException(order);
			}
		}
		Runtime.getRuntime().halt(99);
	}

	private static final class Closing implements ApplicationListener<ContextClosedEvent> {

		@Override
		public void onApplicationEvent(ContextClosedEvent event) {
			Ledger.onClosing();
		}

	}

	/**
	 * What {@code main} goes on to do once the application is ready.
	 */
	public interface AfterRun {

		void run();

	}

}
