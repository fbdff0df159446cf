package dev.drain.projects;

import com.google.protobuf.StringValue;
import io.grpc.BindableService;
import io.grpc.MethodDescriptor;
import io.grpc.ServerServiceDefinition;
import io.grpc.protobuf.ProtoUtils;
import io.grpc.stub.ServerCalls;
import net.devh.boot.grpc.server.service.GrpcService;

import static dev.drain.testing.Fixtures.passGate;

/**
 * Answers a call once the test has opened its gate.
 */
@GrpcService
class Echo implements BindableService {

	@Override
	public ServerServiceDefinition bindService() {
		MethodDescriptor.Marshaller<StringValue> text = ProtoUtils.marshaller(StringValue.getDefaultInstance());
		MethodDescriptor<StringValue, StringValue> echo = MethodDescriptor.newBuilder(text, text)
			.setType(MethodDescriptor.MethodType.UNARY)
			.setFullMethodName("Echo/echo")
			.build();
		return ServerServiceDefinition.builder("Echo")
			.addMethod(echo, ServerCalls.asyncUnaryCall((question, answers) -> {
				passGate("call");
				answers.onNext(question);
				answers.onCompleted();
			}))
			.build();
	}

}
