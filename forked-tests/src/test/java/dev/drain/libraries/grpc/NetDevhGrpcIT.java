package dev.drain.libraries.grpc;

import org.junit.jupiter.api.Test;

import dev.drain.stores.ServerProcess;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.LibraryProject;
import dev.drain.testing.OwnClassPath;

/**
 * The gRPC starter of net.devh.
 */
@OwnClassPath
class NetDevhGrpcIT {

	@Test
	void healthWatchEndsAndACallFinishes() throws Exception {
		try (ForkedApp app = LibraryProject.named("grpc")
			.fork("Echo")
			.properties("grpc.server.address=127.0.0.1", "grpc.server.port=" + ServerProcess.freePort(),
					"drain.timeout=12s")
			.start(); GrpcClient client = new GrpcClient(app)) {
			client.assertStopEndsTheWatchAndAnswersTheCall();
		}
	}

}
