package dev.drain.projects;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

import com.google.protobuf.ByteString;
import com.google.protobuf.Empty;
import com.google.protobuf.Message;
import com.google.pubsub.v1.AcknowledgeRequest;
import com.google.pubsub.v1.ModifyAckDeadlineRequest;
import com.google.pubsub.v1.PubsubMessage;
import com.google.pubsub.v1.ReceivedMessage;
import com.google.pubsub.v1.StreamingPullRequest;
import com.google.pubsub.v1.StreamingPullResponse;
import com.google.pubsub.v1.StreamingPullResponse.SubscriptionProperties;
import io.grpc.Context;
import io.grpc.MethodDescriptor;
import io.grpc.MethodDescriptor.MethodType;
import io.grpc.ServerServiceDefinition;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.protobuf.ProtoUtils;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;

import org.springframework.beans.factory.annotation.Value;

import dev.drain.testing.Fixtures;

import static dev.drain.testing.Fixtures.event;

/**
 * Speaks as much of Pub/Sub's protocol as a subscriber needs. Each subscription has the
 * same backlog, of which a client gets as much as its flow control allows.
 */
class StandInServer {

	private static final String SERVICE = "google.pubsub.v1.Subscriber";

	private final Map<String, Stream> streams = new ConcurrentHashMap<>();

	private final int backlog;

	StandInServer(@Value("${grpc-port}") int port, @Value("${backlog}") int backlog) throws IOException {
		this.backlog = backlog;
		NettyServerBuilder.forAddress(new InetSocketAddress("127.0.0.1", port))
			.addService(
					ServerServiceDefinition.builder(SERVICE)
						.addMethod(method("StreamingPull", MethodType.BIDI_STREAMING,
								StreamingPullRequest.getDefaultInstance(), StreamingPullResponse.getDefaultInstance()),
								ServerCalls.asyncBidiStreamingCall(Stream::new))
						.addMethod(method("Acknowledge", MethodType.UNARY, AcknowledgeRequest.getDefaultInstance(),
								Empty.getDefaultInstance()), ServerCalls.asyncUnaryCall(this::acknowledge))
						.addMethod(
								method("ModifyAckDeadline", MethodType.UNARY,
										ModifyAckDeadlineRequest.getDefaultInstance(), Empty.getDefaultInstance()),
								ServerCalls.asyncUnaryCall(this::modifyDeadline))
						.build())
			.build()
			.start();
	}

	private static <Q extends Message, R extends Message> MethodDescriptor<Q, R> method(String name, MethodType type,
			Q request, R response) {
		return MethodDescriptor.newBuilder(ProtoUtils.marshaller(request), ProtoUtils.marshaller(response))
			.setFullMethodName(SERVICE + "/" + name)
			.setType(type)
			.build();
	}

	private void acknowledge(AcknowledgeRequest request, StreamObserver<Empty> client) {
		// A distant server's latency, which an exit must not outrun
		Fixtures.work(500);
		if (!Context.current().isCancelled()) {
			Stream stream = this.streams.get(request.getSubscription());
			request.getAckIdsList().forEach((id) -> event(stream.name + " acknowledged " + id));
			stream.deliver(request.getAckIdsCount());
		}
		answer(client);
	}

	// A client sets a deadline for each message that it receives, and zero to reject one
	private void modifyDeadline(ModifyAckDeadlineRequest request, StreamObserver<Empty> client) {
		String name = this.streams.get(request.getSubscription()).name;
		String outcome = (request.getAckDeadlineSeconds() == 0) ? " rejected " : " received ";
		request.getAckIdsList().forEach((id) -> event(name + outcome + id));
		answer(client);
	}

	private static void answer(StreamObserver<Empty> client) {
		client.onNext(Empty.getDefaultInstance());
		client.onCompleted();
	}

	private final class Stream implements StreamObserver<StreamingPullRequest> {

		private final StreamObserver<StreamingPullResponse> client;

		private volatile String name;

		private int delivered;

		private boolean closed;

		Stream(StreamObserver<StreamingPullResponse> client) {
			this.client = client;
		}

		@Override
		public void onNext(StreamingPullRequest request) {
			String subscription = request.getSubscription();
			if (!subscription.isEmpty()) {
				this.name = subscription.substring(subscription.lastIndexOf('/') + 1);
				StandInServer.this.streams.put(subscription, this);
				// Lets the test know that it has read every earlier event
				Fixtures.daemon(this.name, () -> {
					Fixtures.passGate(this.name);
					event(this.name + " is over");
				});
				deliver(request.getMaxOutstandingMessages());
			}
		}

		synchronized void deliver(long count) {
			for (int i = 0; i < count && !this.closed && this.delivered < StandInServer.this.backlog; i++) {
				// The client hands a key's next message to its pool only after the last
				// one
				String key = "key" + this.delivered % 4;
				String id = "m" + this.delivered++;
				this.client.onNext(StreamingPullResponse.newBuilder()
					.setSubscriptionProperties(SubscriptionProperties.newBuilder().setMessageOrderingEnabled(true))
					.addReceivedMessages(ReceivedMessage.newBuilder()
						.setAckId(id)
						.setMessage(PubsubMessage.newBuilder()
							.setMessageId(id)
							.setOrderingKey(key)
							.setData(ByteString.copyFromUtf8(id))))
					.build());
			}
		}

		@Override
		public void onError(Throwable cancellation) {
			onCompleted();
		}

		@Override
		public synchronized void onCompleted() {
			this.closed = true;
			event(this.name + " closed a stream");
		}

	}

}
