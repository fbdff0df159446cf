package dev.drain.sample;

import org.junit.jupiter.api.Test;

import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.web.client.RestClient;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * A test that has nothing to do with shutdown is not touched by the starter, even in a
 * pod.
 */
@SpringBootTest(webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT,
		properties = { "spring.datasource.url=jdbc:h2:mem:ordinary", "spring.main.cloud-platform=kubernetes",
				"drain.delay=", "management.endpoints.web.exposure.include=drain" })
@DirtiesContext
class OrdinaryTests {

	@Test
	void noSignalHandlerAndNoDelay(@Value("${local.management.port}") int port) {
		assertThat(Thread.getAllStackTraces().keySet()).extracting(Thread::getName).doesNotContain("drain-watchdog");
		assertThat(RestClient.create()
			.get()
			.uri("http://127.0.0.1:{port}/actuator/drain", port)
			.retrieve()
			.body(String.class)).contains("\"delay\":{\"value\":\"PT0S\"");
	}

}
