package dev.drain.internal.library.grpc;

import dev.drain.internal.adapter.Frame;
import dev.drain.internal.adapter.Library;
import dev.drain.internal.adapter.NamedClass;
import dev.drain.internal.adapter.ReflectedMember;

/**
 * What the starter expects of gRPC.
 */
final class GrpcLibrary extends Library {

	static final String SPRING_GRPC = "org.springframework.grpc.server.GrpcServerFactory";

	static final String NET_DEVH = "net.devh.boot.grpc.server.service.GrpcService";

	static final NamedClass SERVER = new NamedClass("org.springframework.grpc.server.lifecycle.GrpcServerLifecycle")
		.onlyWith(SPRING_GRPC);

	static final NamedClass NET_DEVH_SERVER = new NamedClass(
			"net.devh.boot.grpc.server.serverfactory.GrpcServerLifecycle")
		.onlyWith(NET_DEVH);

	static final ReflectedMember GRACE = new ReflectedMember("Duration shutdownGracePeriod",
			"org.springframework.grpc.server.lifecycle.GrpcServerLifecycle")
		.onlyWith(SPRING_GRPC);

	static final ReflectedMember NET_DEVH_GRACE = new ReflectedMember("Duration shutdownGracePeriod",
			"net.devh.boot.grpc.server.serverfactory.GrpcServerLifecycle")
		.onlyWith(NET_DEVH);

	static final ReflectedMember WATCHERS = new ReflectedMember("Map watchers",
			"io.grpc.protobuf.services.HealthServiceImpl")
		.onlyWith("io.grpc.health.v1.HealthGrpc");

	static final ReflectedMember WATCH_LOCK = new ReflectedMember("Object watchLock",
			"io.grpc.protobuf.services.HealthServiceImpl")
		.onlyWith("io.grpc.health.v1.HealthGrpc");

	static final ReflectedMember COMPLETE = new ReflectedMember("void onCompleted()", "io.grpc.stub.StreamObserver")
		.onlyWith("io.grpc.health.v1.HealthGrpc");

	static final Frame CALL = Frame.anyIn("io.grpc.internal.ServerCallImpl$ServerStreamListenerImpl");

	GrpcLibrary() {
		super("gRPC", SERVER, NET_DEVH_SERVER);
		isIn("org.springframework.grpc.server", "net.devh.boot.grpc.server");
		isTestedWith("spring-grpc-core", "1.1", "1.1");
		isTestedWith("grpc-server-spring-boot-starter", "3.1", "3.1");
	}

}
