package dev.drain.sample.demo;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.util.FileSystemUtils;

/**
 * The demonstration. It exits 0 if the service ended as the scenario says it should.
 */
public final class Demo {

	private static final int ORDERS_AT_A_TIME = 10;

	private static final List<String> STAGES = List.of("running", "delay", "web", "workers", "stores");

	private final Scenario scenario;

	private final Service service;

	private Demo(Scenario scenario, Service service) {
		this.scenario = scenario;
		this.service = service;
	}

	public static void main(String[] args) throws Exception {
		Scenario scenario = Scenario.named((args.length > 1) ? args[1] : "clean");
		if (scenario == null || args.length == 0 || args.length > 2) {
			System.err.println("Usage: ./demo [stock | dry-run | hang | second-signal]");
			System.exit(2);
		}
		else {
			System.exit(run(Path.of(args[0]), scenario) ? 0 : 1);
		}
	}

	private static boolean run(Path jar, Scenario scenario) throws Exception {
		Path folder = Files.createTempDirectory("drain-demo");
		String databaseUrl = "jdbc:h2:" + folder.resolve("orders") + ";WRITE_DELAY=0;DB_CLOSE_ON_EXIT=FALSE";
		System.out.println("Starting the order service");
		try (Service service = new Service(jar, databaseUrl, "--" + scenario.setting)) {
			Demo demo = new Demo(scenario, service);
			service.awaitReady();
			List<CompletableFuture<Boolean>> orders = demo.load();
			demo.stopAndWatch();
			int exitCode = service.exitCode();
			long accepted = orders.stream().filter(CompletableFuture::join).count();
			boolean complete = audit(databaseUrl, orders.size(), accepted);
			System.out.println("Exit code " + exitCode);
			return switch (scenario) {
				case CLEAN -> exitCode == 0 && complete;
				case STOCK -> exitCode == 143 && !complete;
				case DRY_RUN -> exitCode == 143 && !complete && service.hasLogged("A drain would have waited for");
				case HANG, SECOND_SIGNAL -> exitCode == 1;
			};
		}
		finally {
			FileSystemUtils.deleteRecursively(folder);
		}
	}

	private List<CompletableFuture<Boolean>> load() throws InterruptedException {
		List<CompletableFuture<Boolean>> orders = new ArrayList<>();
		orders.add(this.service.order((this.scenario == Scenario.HANG) ? "unobtainium" : "tea"));
		Stream.generate(() -> this.service.order("tea")).limit(ORDERS_AT_A_TIME - 1).forEach(orders::add);
		orders.forEach(CompletableFuture::join);
		List<CompletableFuture<Boolean>> inFlight = Stream.generate(() -> this.service.order("biscuits"))
			.limit(ORDERS_AT_A_TIME)
			.toList();
		if (!this.scenario.drains()) {
			// It has no meter that shows them arrive, and each takes longer than this
			Thread.sleep(500);
		}
		else {
			this.service.await("the orders to arrive", () -> remaining("requests")
					+ inFlight.stream().filter(CompletableFuture::isDone).count() >= ORDERS_AT_A_TIME);
		}
		orders.addAll(inFlight);
		return orders;
	}

	private void stopAndWatch() throws InterruptedException {
		System.out.println("Sending SIGTERM under load"
				+ (this.scenario.drains() ? ", and reading /actuator/metrics" : ", with " + this.scenario.setting));
		this.service.sigterm();
		boolean signalAgain = this.scenario == Scenario.SECOND_SIGNAL;
		String shown = "";
		do {
			String stage = STAGES.stream()
				.filter((name) -> this.service.meter("drain.stage", "stage:" + name) == 1)
				.findFirst()
				.orElse("");
			int requests = remaining("requests");
			int tasks = remaining("applicationTaskExecutor");
			String line = "meters | %-7s %2d requests %2d tasks".formatted(stage, requests, tasks);
			if (!stage.isEmpty() && tasks >= 0 && !line.equals(shown)) {
				System.out.println(line);
				shown = line;
			}
			if (signalAgain && stage.equals("workers")) {
				System.out.println("Sending a second SIGTERM");
				this.service.sigterm();
				signalAgain = false;
			}
		}
		while (this.service.isAliveAfter(Duration.ofMillis(250)));
	}

	private int remaining(String resource) {
		return this.service.meter("drain.work.remaining", "resource:" + resource);
	}

	private static boolean audit(String databaseUrl, int sent, long accepted) {
		JdbcClient jdbc = JdbcClient.create(new DriverManagerDataSource(databaseUrl));
		ToLongFunction<String> query = (sql) -> jdbc.sql(sql).query(Long.class).single();
		long shipped = query.applyAsLong("select count(*) from orders where shipped");
		long notices = query.applyAsLong("select count(*) from notices");
		long receipts = query.applyAsLong("select count(*) from receipts");
		long labels = query.applyAsLong("select count(*) from labels");
		long shelf = query.applyAsLong("select coalesce(max(shelf), 0) from checkpoints");
		System.out.printf(
				"%d orders sent, %d accepted. In the database: %d shipped, %d notices, %d receipts, %d labels, %s%n",
				sent, accepted, shipped, notices, receipts, labels,
				(shelf > 0) ? "stock count saved at shelf " + shelf : "stock count not saved");
		return accepted == sent && shipped == accepted && notices == accepted && receipts == accepted
				&& labels == accepted && shelf > 0;
	}

	private enum Scenario {

		CLEAN, STOCK("drain.enabled=false"), DRY_RUN("drain.dry-run=true"), HANG, SECOND_SIGNAL;

		private final String setting;

		Scenario() {
			this("drain.enabled=true");
		}

		Scenario(String setting) {
			this.setting = setting;
		}

		boolean drains() {
			return this != STOCK && this != DRY_RUN;
		}

		static @Nullable Scenario named(String name) {
			return Stream.of(values())
				.filter((scenario) -> scenario.name().replace('_', '-').equalsIgnoreCase(name.replaceFirst("^--", "")))
				.findFirst()
				.orElse(null);
		}

	}

}
