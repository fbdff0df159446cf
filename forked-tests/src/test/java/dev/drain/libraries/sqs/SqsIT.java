package dev.drain.libraries.sqs;

import io.awspring.cloud.sqs.config.SqsMessageListenerContainerFactory;
import io.awspring.cloud.sqs.listener.MessageListenerContainerRegistry;
import io.awspring.cloud.sqs.listener.SqsMessageListenerContainer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.ApplicationRunner;
import org.springframework.context.annotation.Bean;

import dev.drain.libraries.Library;
import dev.drain.libraries.Servers;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Ledger;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * What {@link LibrariesIT} does not cover of SQS.
 */
class SqsIT {

	@AutoClose
	private static final Servers servers = new Servers();

	@Test
	void containerThatIsAddedLaterIsUnconfirmed() throws Exception {
		try (ForkedApp app = Library.SQS.fork(servers)
			.sources(AddedLater.class)
			.properties("spring.cloud.aws.sqs.listener.poll-timeout=1s")
			.start()) {
			assertThat(app.sigterm().assertExit(143).output()).contains("the messages of the SQS listener later");
		}
	}

	static class AddedLater {

		@Bean
		ApplicationRunner add(ObjectProvider<MessageListenerContainerRegistry> registry,
				SqsMessageListenerContainerFactory<Object> factory) {
			return (args) -> {
				SqsMessageListenerContainer<Object> container = factory.createContainer("later");
				container.setId("later");
				container.setMessageListener((message) -> Ledger.accept(message.getPayload()));
				registry.getObject().registerListenerContainer(container);
				container.start();
			};
		}

	}

}
