package dev.drain.projects;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.UUID;

import com.alibaba.nacos.api.grpc.auto.BiRequestStreamGrpc.BiRequestStreamImplBase;
import com.alibaba.nacos.api.grpc.auto.Payload;
import com.alibaba.nacos.api.grpc.auto.RequestGrpc.RequestImplBase;
import com.alibaba.nacos.api.naming.remote.request.InstanceRequest;
import com.alibaba.nacos.api.naming.remote.request.ServiceListRequest;
import com.alibaba.nacos.api.naming.remote.response.InstanceResponse;
import com.alibaba.nacos.api.naming.remote.response.ServiceListResponse;
import com.alibaba.nacos.api.remote.request.HealthCheckRequest;
import com.alibaba.nacos.api.remote.request.ServerCheckRequest;
import com.alibaba.nacos.api.remote.response.HealthCheckResponse;
import com.alibaba.nacos.api.remote.response.Response;
import com.alibaba.nacos.api.remote.response.ServerCheckResponse;
import com.alibaba.nacos.common.remote.PayloadRegistry;
import com.alibaba.nacos.common.remote.client.grpc.GrpcUtils;
import com.alibaba.nacos.shaded.io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import com.alibaba.nacos.shaded.io.grpc.stub.StreamObserver;

import org.springframework.beans.factory.annotation.Value;

import static dev.drain.testing.Fixtures.event;

/**
 * Speaks as much of Nacos's gRPC protocol as a client needs to register, and records each
 * registration and deregistration as an event.
 */
class StandInServer {

	StandInServer(@Value("${grpc-port}") int port) throws IOException {
		PayloadRegistry.init();
		NettyServerBuilder.forAddress(new InetSocketAddress("127.0.0.1", port))
			.addService(new Requests())
			.addService(new Connections())
			.build()
			.start();
	}

	private static final class Requests extends RequestImplBase {

		@Override
		public void request(Payload request, StreamObserver<Payload> client) {
			client.onNext(GrpcUtils.convert(answer(GrpcUtils.parse(request))));
			client.onCompleted();
		}

		private Response answer(Object request) {
			if (request instanceof ServerCheckRequest) {
				return new ServerCheckResponse(UUID.randomUUID().toString(), false);
			}
			if (request instanceof HealthCheckRequest) {
				return new HealthCheckResponse();
			}
			if (request instanceof ServiceListRequest) {
				return ServiceListResponse.buildSuccessResponse(1, List.of("orders"));
			}
			InstanceRequest change = (InstanceRequest) request;
			event(change.getType() + " " + change.getInstance().getPort());
			return new InstanceResponse(change.getType());
		}

	}

	/**
	 * Holds open the stream on which a real server would push changes.
	 */
	private static final class Connections extends BiRequestStreamImplBase {

		@Override
		public StreamObserver<Payload> requestBiStream(StreamObserver<Payload> client) {
			return new StreamObserver<>() {

				@Override
				public void onNext(Payload setup) {
				}

				@Override
				public void onError(Throwable disconnect) {
				}

				@Override
				public void onCompleted() {
					client.onCompleted();
				}

			};
		}

	}

}
