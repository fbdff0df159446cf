package dev.drain.libraries.grpc;

import java.time.Duration;
import java.util.Iterator;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

import com.google.protobuf.StringValue;
import io.grpc.CallOptions;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthCheckResponse;
import io.grpc.health.v1.HealthGrpc;
import io.grpc.stub.ClientCalls;

import dev.drain.testing.ForkedApp;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * A client of a forked application's gRPC server.
 */
public final class GrpcClient implements AutoCloseable {

	private final ForkedApp app;

	private final ManagedChannel channel;

	public GrpcClient(ForkedApp app) {
		int port = Integer.parseInt(app.output().replaceAll("(?s).*gRPC Server started.*?port: (\\d+).*", "$1"));
		this.app = app;
		this.channel = Grpc.newChannelBuilderForAddress("127.0.0.1", port, InsecureChannelCredentials.create()).build();
	}

	Future<StringValue> ask() {
		return ClientCalls.futureUnaryCall(this.channel.newCall(GrpcIT.GrpcService.ECHO, CallOptions.DEFAULT),
				StringValue.of("question"));
	}

	/**
	 * Stop the application under a health watch and a call. The watch must end while the
	 * call is still in progress, and the call must then be answered.
	 */
	public void assertStopEndsTheWatchAndAnswersTheCall() throws Exception {
		Iterator<HealthCheckResponse> watch = HealthGrpc.newBlockingStub(this.channel)
			.withDeadlineAfter(1, TimeUnit.MINUTES)
			.watch(HealthCheckRequest.getDefaultInstance());
		watch.next();
		Future<StringValue> answer = ask();
		this.app.awaitEvent("at call").sigterm();
		while (watch.hasNext()) {
			watch.next();
		}
		this.app.open("call").assertExit(0);
		assertThat(answer.get().getValue()).isEqualTo("question");
		assertThat(this.app.signalToExit()).isLessThan(Duration.ofSeconds(8));
	}

	@Override
	public void close() {
		this.channel.shutdownNow();
	}

}
