package dev.drain.projects;

import java.util.concurrent.CompletableFuture;

import org.springframework.context.annotation.Bean;
import org.springframework.integration.channel.DirectChannel;
import org.springframework.messaging.Message;
import org.springframework.messaging.MessageChannel;
import org.springframework.messaging.support.ChannelInterceptor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

import dev.drain.testing.Ledger;

/**
 * A task that waits for a message which has been fetched, and is queued behind others.
 */
class AwaitedReply {

	@Bean
	ThreadPoolTaskExecutor tasks(DirectChannel orders) {
		CompletableFuture<Boolean> reply = new CompletableFuture<>();
		orders.addInterceptor(new ChannelInterceptor() {

			@Override
			public void postSend(Message<?> message, MessageChannel channel, boolean sent) {
				if (new String((byte[]) message.getPayload()).equals("m5")) {
					reply.complete(true);
				}
			}

		});
		ThreadPoolTaskExecutor tasks = new ThreadPoolTaskExecutor();
		Ledger.onArrival(() -> {
			Ledger.accept("task");
			tasks.execute(() -> {
				reply.join();
				Ledger.finish("task");
			});
		});
		return tasks;
	}

}
