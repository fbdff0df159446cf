package dev.drain.load;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

import org.apache.kafka.clients.admin.NewTopic;

import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.availability.ApplicationAvailability;
import org.springframework.boot.availability.ReadinessState;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.annotation.Bean;
import org.springframework.context.event.EventListener;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.config.TopicBuilder;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.mvc.method.annotation.SseEmitter;

import dev.drain.stores.ServerProcess;
import dev.drain.stores.Store;
import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Stack;

/**
 * A service that a sleep before SIGTERM does not save. Its orders are shipped in tasks of
 * a second, which queue on three kinds of executor. It also serves subscriptions, and
 * works on a backlog in Kafka. Each instance writes what it does to the database.
 */
@RestController
@EnableScheduling
class Shop {

	private static final int THREADS = 16;

	private final ExecutorService inAField = Executors.newFixedThreadPool(THREADS);

	private final Set<SseEmitter> subscriptions = ConcurrentHashMap.newKeySet();

	@Autowired
	private JdbcTemplate jdbc;

	@Autowired
	private ThreadPoolTaskExecutor applicationTaskExecutor;

	@Autowired
	private ExecutorService jdkPool;

	@Autowired
	private ApplicationAvailability availability;

	@Value("${turn}")
	private int turn;

	static JdbcTemplate createDatabase(ServerProcess postgres) {
		JdbcTemplate database = new JdbcTemplate(new DriverManagerDataSource(
				"jdbc:postgresql://127.0.0.1:" + postgres.port() + "/postgres", "test", ""));
		database.execute("create unlogged table orders (id bigserial primary key, turn int, shipped timestamptz); "
				+ "create unlogged table records (id int, turn int, handled timestamptz)");
		return database;
	}

	static ForkedApp.Builder fork(ServerProcess postgres, ServerProcess kafka, int turn) {
		return ForkedApp.of(Shop.class)
			.with(Stack.TOMCAT, Stack.JDBC, Stack.KAFKA)
			.jvmOptions("-Ddeaf=true")
			.properties(Store.POSTGRES.properties(postgres.port()).toArray(String[]::new))
			.properties(Store.KAFKA.properties(kafka.port()).toArray(String[]::new))
			.properties("turn=" + turn, "spring.task.execution.mode=force",
					"spring.task.execution.pool.core-size=" + THREADS, "spring.mvc.servlet.load-on-startup=1",
					"spring.mvc.async.request-timeout=-1", "spring.kafka.consumer.max-poll-records=50",
					"spring.kafka.consumer.properties.session.timeout.ms=10000");
	}

	@Bean
	static ExecutorService jdkPool() {
		return Executors.newFixedThreadPool(THREADS);
	}

	@Bean
	static NewTopic records() {
		return TopicBuilder.name("records").partitions(2).build();
	}

	@EventListener(ApplicationReadyEvent.class)
	@SuppressWarnings("unchecked")
	void fillTheBacklog(ApplicationReadyEvent event) {
		KafkaTemplate<String, String> kafka = event.getApplicationContext()
			.getBean("kafkaTemplate", KafkaTemplate.class);
		for (int id = 0; this.turn == 0 && id < 20_000; id++) {
			kafka.send("records", id % 2, null, String.valueOf(id));
		}
	}

	@PostMapping("/orders")
	String order() {
		Long id = this.jdbc.queryForObject("insert into orders (turn) values (?) returning id", Long.class, this.turn);
		List.<Executor>of(this.applicationTaskExecutor, this.jdkPool, this.inAField).get((int) (id % 3)).execute(() -> {
			Fixtures.work(1_000);
			this.jdbc.update("update orders set shipped = clock_timestamp() where id = ?", id);
		});
		return String.valueOf(id);
	}

	@KafkaListener(topics = "records", groupId = "shop")
	void on(String id) {
		Fixtures.work(100);
		this.jdbc.update("insert into records values (?, ?, clock_timestamp())", Integer.valueOf(id), this.turn);
	}

	@GetMapping("/events")
	SseEmitter subscribe() {
		SseEmitter emitter = new SseEmitter();
		this.subscriptions.add(emitter);
		return emitter;
	}

	@Scheduled(fixedRate = 1_000)
	void beat() {
		for (SseEmitter emitter : this.subscriptions) {
			try {
				emitter.send("beat");
			}
			catch (IOException | IllegalStateException ex) {
				this.subscriptions.remove(emitter);
			}
		}
	}

	@GetMapping("/ready")
	ResponseEntity<Void> ready() {
		boolean ready = this.availability.getReadinessState() == ReadinessState.ACCEPTING_TRAFFIC;
		return ResponseEntity.status(ready ? HttpStatus.OK : HttpStatus.SERVICE_UNAVAILABLE).build();
	}

}
