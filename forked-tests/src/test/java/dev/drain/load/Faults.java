package dev.drain.load;

import java.util.concurrent.Executor;
import java.util.stream.Stream;

import org.apache.commons.logging.LogFactory;

import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.ApplicationRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.util.Assert;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

import dev.drain.Drainable;
import dev.drain.testing.Fixtures;
import dev.drain.testing.Phase;

/**
 * One bean for each step of a drain, which tells when it is closed, and which hangs or
 * throws if the property {@code fault} names it.
 */
@RestController
class Faults {

	@Value("${fault}")
	private String fault;

	private void step(String name) {
		Fixtures.event("step " + name);
		if (this.fault.equals("hang " + name)) {
			Fixtures.hang();
		}
		Assert.state(!this.fault.equals("throw " + name), "Injected");
	}

	@GetMapping("/step")
	void request() {
		step("request");
	}

	@Bean
	static ThreadPoolTaskExecutor chores() {
		ThreadPoolTaskExecutor executor = new ThreadPoolTaskExecutor();
		executor.setCorePoolSize(4);
		return executor;
	}

	@Bean
	ApplicationRunner task(@Qualifier("chores") Executor executor) {
		Runtime.getRuntime().addShutdownHook(new Thread(() -> step("hook")));
		return (args) -> executor.execute(() -> step("task"));
	}

	@EventListener(ContextClosedEvent.class)
	void listener() {
		step("listener");
		if (this.fault.equals("blocked output")) {
			Fixtures.event("flooding");
			Fixtures.daemon("flood",
					() -> Stream.generate(() -> "x".repeat(1_000)).forEach(LogFactory.getLog("flood")::info));
		}
	}

	@Bean
	Phase registration() {
		return new Phase(Integer.MAX_VALUE, () -> step("web"));
	}

	@Bean
	Drainable job() {
		return (timeLeft) -> step("job");
	}

	@Bean
	Phase consumer() {
		return new Phase(1, () -> step("workers"));
	}

	@Bean
	DisposableBean outbox(JdbcTemplate jdbc) {
		return () -> {
			step("destroy");
			// Long enough for a second signal to count as one
			Fixtures.work(this.fault.equals("second signal") ? 2_000 : 0);
			jdbc.update("insert into shipped values (0)");
		};
	}

	@Bean
	AutoCloseable replica() {
		return () -> step("store");
	}

}
