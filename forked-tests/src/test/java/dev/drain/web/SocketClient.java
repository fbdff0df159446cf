package dev.drain.web;

import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.nio.ByteBuffer;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;

/**
 * A well-behaved WebSocket client, which lists what it receives.
 */
final class SocketClient implements WebSocket.Listener {

	private final BlockingQueue<String> received = new LinkedBlockingQueue<>();

	private final Semaphore pongs = new Semaphore(0);

	private final WebSocket socket;

	SocketClient(ForkedApp app, Transport transport, String path) throws Exception {
		this.socket = transport.client(HttpClient.Version.HTTP_1_1)
			.newWebSocketBuilder()
			.buildAsync(transport.uri("ws", app, path), this)
			.get();
	}

	SocketClient send(String text) throws Exception {
		this.socket.sendText(text, true).get();
		return this;
	}

	/**
	 * Wait until the server has read all that was sent.
	 */
	void flush() throws Exception {
		this.socket.sendPing(ByteBuffer.allocate(0)).get();
		this.pongs.acquire();
	}

	String next() throws InterruptedException {
		return this.received.poll(Fixtures.TIMEOUT.toSeconds(), TimeUnit.SECONDS);
	}

	@Override
	public CompletionStage<?> onText(WebSocket socket, CharSequence text, boolean last) {
		this.received.add(text.toString());
		socket.request(1);
		return null;
	}

	@Override
	public CompletionStage<?> onPong(WebSocket socket, ByteBuffer message) {
		this.pongs.release();
		socket.request(1);
		return null;
	}

	@Override
	public CompletionStage<?> onClose(WebSocket socket, int code, String reason) {
		this.received.add("close " + code);
		return null;
	}

	@Override
	public void onError(WebSocket socket, Throwable error) {
		this.received.add("close 1006");
	}

}
