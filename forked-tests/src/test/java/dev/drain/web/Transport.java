package dev.drain.web;

import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.function.Supplier;

import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;

import org.springframework.util.function.SingletonSupplier;
import org.springframework.util.function.ThrowingSupplier;

import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * How a test reaches the server: in the clear, or over TLS with a certificate of its own.
 */
public enum Transport {

	CLEAR, TLS;

	private static final Supplier<Path> keyStore = SingletonSupplier.of(ThrowingSupplier.of(Transport::createKeyStore));

	private static final String PASSWORD = "password";

	String[] properties() {
		return (this == CLEAR) ? new String[0] : new String[] { "server.ssl.key-store=file:" + keyStore.get(),
				"server.ssl.key-store-password=" + PASSWORD };
	}

	URI uri(String scheme, ForkedApp app, String path) {
		return URI.create(scheme + ((this == TLS) ? "s" : "") + "://127.0.0.1:" + app.port() + path);
	}

	HttpClient client(HttpClient.Version version) throws Exception {
		return HttpClient.newBuilder().version(version).sslContext(sslContext()).build();
	}

	Socket connect(int port) throws Exception {
		Socket socket = new Socket();
		// Small, so that a client which does not read soon holds the server up
		socket.setReceiveBufferSize(16 * 1024);
		socket.setSoTimeout((int) Fixtures.TIMEOUT.toMillis());
		socket.connect(new InetSocketAddress("127.0.0.1", port));
		if (this == CLEAR) {
			return socket;
		}
		SSLSocket tls = (SSLSocket) sslContext().getSocketFactory().createSocket(socket, "127.0.0.1", port, true);
		tls.startHandshake();
		return tls;
	}

	private SSLContext sslContext() throws Exception {
		if (this == CLEAR) {
			return SSLContext.getDefault();
		}
		TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
		trust.init(KeyStore.getInstance(keyStore.get().toFile(), PASSWORD.toCharArray()));
		SSLContext context = SSLContext.getInstance("TLS");
		context.init(null, trust.getTrustManagers(), null);
		return context;
	}

	private static Path createKeyStore() throws Exception {
		Path file = Files.createTempDirectory(Path.of("target").toAbsolutePath(), "tls").resolve("server.p12");
		Process keytool = new ProcessBuilder(Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
				"-genkeypair", "-keyalg", "EC", "-dname", "CN=localhost", "-ext", "san=ip:127.0.0.1", "-storepass",
				PASSWORD, "-keystore", file.toString())
			.start();
		assertThat(keytool.waitFor()).isZero();
		return file;
	}

}
