package dev.drain.stores;

import java.io.InputStream;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

import io.grpc.ForwardingServerCall;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.temporal.api.workflowservice.v1.DescribeNamespaceResponse;

/**
 * Has Temporal's test server act as newer servers do. They advertise that they complete a
 * worker's polls once it shuts down, and the worker then waits for that. It serves one
 * application.
 */
final class PollsCompleteOnShutdown implements ServerInterceptor {

	private final Queue<Runnable> openPolls = new ConcurrentLinkedQueue<>();

	private volatile boolean shutDown;

	@Override
	public <Q, A> ServerCall.Listener<Q> interceptCall(ServerCall<Q, A> call, Metadata headers,
			ServerCallHandler<Q, A> next) {
		String method = call.getMethodDescriptor().getBareMethodName();

		Answer<Q, A> answer = new Answer<>(call);
		if (method.matches("Poll.*TaskQueue")) {
			this.openPolls.add(answer::completeEmpty);
		}
		ServerCall.Listener<Q> listener = next.startCall(answer, headers);
		if (method.equals("ShutdownWorker")) {
			this.shutDown = true;
		}
		for (Runnable poll = nextToComplete(); poll != null; poll = nextToComplete()) {
			poll.run();
		}
		return listener;
	}

	private Runnable nextToComplete() {
		return this.shutDown ? this.openPolls.poll() : null;
	}

	private static final class Answer<Q, A> extends ForwardingServerCall.SimpleForwardingServerCall<Q, A> {

		private boolean begun;

		private boolean completed;

		Answer(ServerCall<Q, A> call) {
			super(call);
		}

		synchronized void completeEmpty() {
			if (!this.begun && !isCancelled()) {
				sendHeaders(new Metadata());
				sendMessage(getMethodDescriptor().parseResponse(InputStream.nullInputStream()));
				close(Status.OK, new Metadata());
				this.completed = true;
			}
		}

		@Override
		public synchronized void sendHeaders(Metadata headers) {
			this.begun = true;
			if (!this.completed) {
				super.sendHeaders(headers);
			}
		}

		@Override
		@SuppressWarnings("unchecked")
		public synchronized void sendMessage(A message) {
			if (message instanceof DescribeNamespaceResponse namespace) {
				DescribeNamespaceResponse.Builder changed = namespace.toBuilder();
				changed.getNamespaceInfoBuilder().getCapabilitiesBuilder().setWorkerPollCompleteOnShutdown(true);
				super.sendMessage((A) changed.build());
			}
			else if (!this.completed) {
				super.sendMessage(message);
			}
		}

		@Override
		public synchronized void close(Status status, Metadata trailers) {
			this.begun = true;
			if (!this.completed) {
				super.close(status, trailers);
			}
		}

	}

}
