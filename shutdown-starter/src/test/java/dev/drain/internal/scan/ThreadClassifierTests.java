package dev.drain.internal.scan;

import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import dev.drain.internal.scan.ThreadFacts.AtStartUp;
import dev.drain.internal.scan.ThreadFacts.Place;
import dev.drain.internal.scan.ThreadFacts.Trait;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * The kind of a thread, as a table.
 */
class ThreadClassifierTests {

	private static final String PARK = "jdk.internal.misc.Unsafe.park ";

	private static final String THREAD = " java.lang.Thread.run";

	private static final String POOL = " java.util.concurrent.ThreadPoolExecutor.runWorker" + THREAD;

	private static final String PERIODIC = " java.util.concurrent.FutureTask.runAndReset" + POOL;

	private static final String QUEUE = PARK + "java.util.concurrent.LinkedBlockingQueue.";

	private static final Map<String, String> STACKS = Map.ofEntries(
			Map.entry("pool without a task", QUEUE + "take java.util.concurrent.ThreadPoolExecutor.getTask" + POOL),
			Map.entry("own thread", PARK + "com.acme.Export.run" + THREAD),
			Map.entry("own thread in poll", QUEUE + "poll com.acme.Consumer.run" + THREAD),
			Map.entry("own task", PARK + "com.acme.Export.run" + POOL),
			Map.entry("own task in take", QUEUE + "take com.acme.Consumer.run" + POOL),
			Map.entry("own task in poll", QUEUE + "poll com.acme.Consumer.run" + POOL),
			Map.entry("own task borrowing", QUEUE + "take org.pool.Pool.borrow com.acme.Export.run" + POOL),
			Map.entry("own task in exit", PARK + "java.lang.Shutdown.exit com.acme.Export.run" + POOL),
			Map.entry("own periodic run", PARK + "com.acme.Flush.run" + PERIODIC),
			Map.entry("async call",
					PARK + "com.acme.Mail.send org.springframework.aop.interceptor.AsyncExecutionInterceptor.invoke"
							+ THREAD),
			Map.entry("library thread", PARK + "org.library.Reaper.run" + THREAD),
			Map.entry("library task", PARK + "org.library.Delivery.run" + POOL),
			Map.entry("library task in take", QUEUE + "take org.library.Dispatcher.run" + POOL));

	@ParameterizedTest
	@CsvSource(delimiter = '|', textBlock = """
			pool without a task  | EXECUTOR_BEAN     | NOT_RUNNING      |              | IDLE
			own task             | EXECUTOR_BEAN     | NOT_RUNNING      |              | WORK
			library task         | EXECUTOR_BEAN     | NOT_RUNNING      |              | WORK
			async call           | ELSEWHERE         | NOT_RUNNING      |              | WORK
			async call           | ELSEWHERE         | NOT_RUNNING      | seldom_seen  | UNSURE
			own thread           | ELSEWHERE         | NOT_RUNNING      | main         | IDLE
			own task in take     | EXECUTOR_BEAN     | NOT_RUNNING      |              | IDLE
			own task in poll     | EXECUTOR_BEAN     | NOT_RUNNING      |              | WORK
			own task in poll     | EXECUTOR_BEAN     | WAITING_FOR_WORK |              | IDLE
			own task borrowing   | EXECUTOR_BEAN     | NOT_RUNNING      |              | WORK
			own task in exit     | EXECUTOR_BEAN     | NOT_RUNNING      |              | IDLE
			own thread in poll   | ELSEWHERE         | NOT_RUNNING      |              | IDLE
			own thread           | ELSEWHERE         | NOT_RUNNING      |              | UNSURE
			own thread           | ELSEWHERE         | NOT_RUNNING      | daemon       | UNSURE
			own thread           | ELSEWHERE         | WAITING_FOR_WORK | daemon       | UNSURE
			own thread           | ELSEWHERE         | BUSY             |              | UNSURE
			own thread           | ELSEWHERE         | BUSY             | owned        | LOOP
			own thread           | ELSEWHERE         | BUSY             | daemon       | LEFT_RUNNING
			own thread           | ELSEWHERE         | BUSY             | daemon owned | LEFT_RUNNING
			own task             | FIELD_POOL        | BUSY             | daemon       | UNSURE
			own task             | EXECUTOR_BEAN     | BUSY             |              | UNSURE
			own task             | EXECUTOR_BEAN     | BUSY             | owned        | LOOP
			own task             | STOPPING_EXECUTOR | BUSY             | owned        | WORK
			own task in take     | STOPPING_EXECUTOR | WAITING_FOR_WORK |              | IDLE
			own periodic run     | EXECUTOR_BEAN     | NOT_RUNNING      |              | WORK
			own periodic run     | FIELD_POOL        | NOT_RUNNING      |              | UNSURE
			own periodic run     | EXECUTOR_BEAN     | NOT_RUNNING      | repeated     | IDLE
			own periodic run     | STOPPING_EXECUTOR | NOT_RUNNING      | repeated     | WORK
			library task         | SPRING_SCHEDULER  | NOT_RUNNING      |              | IDLE
			library thread       | ELSEWHERE         | NOT_RUNNING      |              | IDLE
			library task         | ELSEWHERE         | NOT_RUNNING      |              | UNSURE
			library task         | ELSEWHERE         | NOT_RUNNING      | daemon       | IDLE
			library task         | FIELD_POOL        | NOT_RUNNING      | daemon       | UNSURE
			library task         | ELSEWHERE         | BUSY             |              | IDLE
			library task in take | ELSEWHERE         | NOT_RUNNING      |              | IDLE
			own thread           | ELSEWHERE         | NOT_RUNNING      | ignored      | IGNORED
			library task         | EXECUTOR_BEAN     | NOT_RUNNING      | ignored      | IGNORED
			library thread       | ELSEWHERE         | NOT_RUNNING      | ignored      | IDLE
			""")
	void threadHasItsKind(String stack, Place place, AtStartUp atStartUp, String others, ThreadKind kind) {
		Set<Trait> traits = Stream.of(Trait.values())
			.filter((trait) -> String.valueOf(others).contains(trait.name().toLowerCase(Locale.ROOT)))
			.collect(Collectors.toSet());
		assertThat(ThreadClassifier.classify(new ThreadFacts(activity(stack), place, atStartUp, traits)))
			.isEqualTo(kind);
	}

	private static Activity activity(String name) {
		return new Activity(Stream.of(STACKS.get(name).split(" "))
			.map(ThreadClassifierTests::frame)
			.toArray(StackTraceElement[]::new), (type) -> type.startsWith("com.acme."));
	}

	private static StackTraceElement frame(String method) {
		int dot = method.lastIndexOf('.');
		// Line -2 marks a native method
		return new StackTraceElement(method.substring(0, dot), method.substring(dot + 1), null,
				method.endsWith(".park") ? -2 : 1);
	}

}
