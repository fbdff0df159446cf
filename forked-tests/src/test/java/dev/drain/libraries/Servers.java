package dev.drain.libraries;

import java.nio.file.Path;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;

import org.springframework.util.function.SingletonSupplier;
import org.springframework.util.function.ThrowingSupplier;

import dev.drain.stores.ServerProcess;
import dev.drain.stores.Store;

/**
 * The servers that the tests of one class share, each started when it is first needed.
 */
public final class Servers implements AutoCloseable {

	private final Map<String, Supplier<ServerProcess>> servers = new ConcurrentHashMap<>();

	private final Queue<ServerProcess> started = new ConcurrentLinkedQueue<>();

	public String[] propertiesOf(Store store) {
		return store.properties(of(store).port()).toArray(String[]::new);
	}

	ServerProcess of(Store store) {
		return server(store.name(), store::start);
	}

	int portOf(String javaServer) {
		return server(javaServer, () -> {
			ServerProcess server = new ServerProcess();
			server.runJava(javaServer);
			return server;
		}).port();
	}

	Path folder() {
		return server("files", ServerProcess::new).folder();
	}

	private ServerProcess server(String name, ThrowingSupplier<ServerProcess> start) {
		return this.servers.computeIfAbsent(name, (key) -> SingletonSupplier.of(() -> {
			ServerProcess server = start.get();
			this.started.add(server);
			return server;
		})).get();
	}

	@Override
	public void close() throws Exception {
		for (ServerProcess server : this.started) {
			server.close();
		}
	}

}
