package dev.drain.libraries.dubbo;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.CompletableFuture;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import dev.drain.stores.ServerProcess;
import dev.drain.testing.BesidePlainBoot;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Http;
import dev.drain.testing.IdleStop;
import dev.drain.testing.LibraryProject;
import dev.drain.testing.OwnClassPath;
import dev.drain.testing.Slow;
import dev.drain.testing.Trial;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Two Dubbo applications that call each other directly, without a registry.
 */
@OwnClassPath
class DubboIT {

	// Given 127.0.0.1 or localhost, Dubbo would listen on every interface
	private static final String HOST = "loopback.test";

	@TempDir
	private Path home;

	@ParameterizedTest
	@ValueSource(strings = { "dubbo", "tri" })
	void callInProgressIsAnsweredAndRequestsAndTasksCanStillCallOut(String protocol) throws Exception {
		int peerPort = ServerProcess.freePort();
		int shopPort = ServerProcess.freePort();
		try (ForkedApp peer = fork("Peer", protocol, peerPort).properties("drain.enabled=false").start()) {
			// The call outlasts Dubbo's own wait, and two stalls
			ForkedApp.Builder shop = fork("Shop", protocol, shopPort).properties(
					"peer=" + url(protocol, HOST, peerPort), "dubbo.service.shutdown.wait=1500",
					"drain.stall-timeout=1s");
			Trial trial = BesidePlainBoot.stop(shop, (run) -> {
				String one = freshUrl(run, protocol, shopPort);
				String both = one + ";" + url(protocol, HOST, peerPort);
				assertThat(call(peer, both, "first", 0).join()).as(peer::output).isTrue();
				run.request("/checkout").expect("slow", call(peer, one, "slow", 7000));
				run.app().awaitEvent("checking out").awaitEvent("serving slow").sigterm().awaitEvent("task is calling");
				assertThat(call(peer, one, "late", 0).join()).as("a call after the port has closed").isFalse();
				// Triple cannot tell its clients to go elsewhere
				for (int id = 0; id < 2 && protocol.equals("dubbo"); id++) {
					run.expect("elsewhere " + id, call(peer, both, "elsewhere", 0));
				}
			}).assertExit(0);
			assertThat(trial.finished()).contains("/checkout", "slow", "task");
		}
	}

	@Test
	@Slow
	void idleApplicationStopsAsQuicklyAsOnPlainBoot() throws Exception {
		int port = ServerProcess.freePort();
		IdleStop.assertNoSlowerThanPlainBoot(fork("Peer", "dubbo", port));
	}

	@Test
	@Slow
	void clientThatStaysConnectedCostsDubbosWaitOnlyOnce() throws Exception {
		int peerPort = ServerProcess.freePort();
		int shopPort = ServerProcess.freePort();
		try (ForkedApp peer = fork("Peer", "dubbo", peerPort).properties("drain.enabled=false").start()) {
			IdleStop.assertNoSlowerThanPlainBoot(
					fork("Shop", "dubbo", shopPort).properties("peer=" + url("dubbo", HOST, peerPort)),
					(run) -> assertThat(call(peer, freshUrl(run, "dubbo", shopPort), "first", 0).join()).isTrue());
		}
	}

	private static CompletableFuture<Boolean> call(ForkedApp peer, String url, String id, long millis) {
		return Http.get(peer.port(), "/call?id=%s&millis=%d&url=%s".formatted(id, millis, url))
			.thenApply((response) -> response.statusCode() == 200);
	}

	private static String url(String protocol, String host, int port) {
		return protocol + "://" + host + ":" + port;
	}

	// Under the same host name, the peer would reuse the last run's dead connection
	private String freshUrl(Trial run, String protocol, int port) throws IOException {
		addHost(run.name());
		return url(protocol, run.name(), port);
	}

	private Path addHost(String name) throws IOException {
		return Files.writeString(this.home.resolve("hosts"), "127.0.0.1 " + name + "\n", StandardOpenOption.CREATE,
				StandardOpenOption.APPEND);
	}

	private ForkedApp.Builder fork(String source, String protocol, int port) throws Exception {
		Path hosts = addHost(HOST + " localhost " + InetAddress.getLocalHost().getHostName());
		return LibraryProject.named("dubbo")
			.fork(source)
			.jvmOptions("-Duser.home=" + this.home, "-Djdk.net.hosts.file=" + hosts,
					"-Ddubbo.network.interface.ignored=.*")
			.properties("dubbo.application.name=" + source, "dubbo.application.qos-enable=false",
					"dubbo.registry.address=N/A", "dubbo.protocol.name=" + protocol, "dubbo.protocol.host=" + HOST,
					"dubbo.protocol.port=" + port, "logging.level.org.apache.dubbo.common.utils.NetUtils=error");
	}

}
