package dev.drain.libraries.grpc;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;

import com.google.protobuf.StringValue;
import io.grpc.BindableService;
import io.grpc.MethodDescriptor;
import io.grpc.ServerServiceDefinition;
import io.grpc.protobuf.ProtoUtils;
import io.grpc.stub.ServerCalls;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Http;
import dev.drain.testing.Stack;

import static dev.drain.testing.Fixtures.passGate;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * The calls of Spring gRPC's server finish.
 */
@DisabledIfSystemProperty(named = "forked.classpath", matches = ".+",
		disabledReason = "It needs Spring Boot 4.2's libraries")
class GrpcIT {

	@Test
	void timeoutGrowsToFitGrpcsGracePeriod() throws Exception {
		try (ForkedApp app = grpc("60s").start()) {
			app.awaitOutput("Drain plan");
			assertThat(app.output()).containsPattern("Drain plan: .*; timeout (6\\ds|1m)");
		}
	}

	@ParameterizedTest
	@CsvSource({ "30s, 0", "1s, 1" })
	void grpcCallFinishesWithoutHoldingTheHttpPortUnlessGrpcCutsIt(String grace, int code) throws Exception {
		try (ForkedApp app = grpc(grace).start(); GrpcClient client = new GrpcClient(app)) {
			Future<StringValue> answer = client.ask();
			app.awaitEvent("at call").sigterm();
			Awaitility.await().until(() -> !Http.isOpen(app.port()));
			if (code == 0) {
				app.open("call");
				assertThat(answer.get().getValue()).isEqualTo("question");
			}
			app.assertExit(code);
		}
	}

	@Test
	void grpcCallThatAGracePeriodOfZeroCutsIsNeverASuccess() throws Exception {
		try (ForkedApp app = grpc("0s").start(); GrpcClient client = new GrpcClient(app)) {
			Future<StringValue> answer = client.ask();
			app.awaitEvent("at call").sigterm();
			assertThat(answer).failsWithin(Fixtures.TIMEOUT).withThrowableOfType(ExecutionException.class);
			assertThat(app.open("call").assertExit(143).output())
				.contains("spring.grpc.server.shutdown.grace-period=30s");
		}
	}

	@Test
	void grpcHealthWatchEndsAndACallFinishes() throws Exception {
		try (ForkedApp app = grpc("30s").properties("drain.timeout=12s").start();
				GrpcClient client = new GrpcClient(app)) {
			client.assertStopEndsTheWatchAndAnswersTheCall();
		}
	}

	@Test
	void grpcServiceWithoutAWebServerGetsTheDelayOnKubernetes() throws Exception {
		try (ForkedApp app = grpc("30s")
			.properties("spring.main.web-application-type=none", "spring.main.cloud-platform=kubernetes")
			.start(); GrpcClient client = new GrpcClient(app)) {
			app.open("call").sigterm().awaitOutput("SIGTERM: draining");
			Fixtures.work(1_000);
			assertThat(client.ask().get().getValue()).isEqualTo("question");
			assertThat(app.assertExit(0).output()).contains("Drain plan: delay 5s > web", ": delay 5");
		}
	}

	private static ForkedApp.Builder grpc(String grace) {
		return ForkedApp.of(GrpcService.class)
			.with(Stack.GRPC, Stack.TOMCAT)
			.properties("spring.grpc.server.address=127.0.0.1", "spring.grpc.server.port=0",
					"spring.grpc.server.servlet.enabled=false", "spring.grpc.server.shutdown.grace-period=" + grace);
	}

	static class GrpcService implements BindableService {

		static final MethodDescriptor<StringValue, StringValue> ECHO = MethodDescriptor
			.newBuilder(ProtoUtils.marshaller(StringValue.getDefaultInstance()),
					ProtoUtils.marshaller(StringValue.getDefaultInstance()))
			.setType(MethodDescriptor.MethodType.UNARY)
			.setFullMethodName("Echo/echo")
			.build();

		@Override
		public ServerServiceDefinition bindService() {
			return ServerServiceDefinition.builder("Echo")
				.addMethod(ECHO, ServerCalls.asyncUnaryCall((question, answers) -> {
					passGate("call");
					answers.onNext(question);
					answers.onCompleted();
				}))
				.build();
		}

	}

}
