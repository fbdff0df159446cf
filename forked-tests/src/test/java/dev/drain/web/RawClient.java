package dev.drain.web;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import javax.net.ssl.SSLException;

import dev.drain.testing.ForkedApp;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * One HTTP/1.1 connection, for what a proper client would not do or would not show.
 */
public final class RawClient implements AutoCloseable {

	private final Socket socket;

	private final DataInputStream input;

	public RawClient(ForkedApp app, Transport transport) throws Exception {
		this(app.port(), transport);
	}

	public RawClient(int port, Transport transport) throws Exception {
		this.socket = transport.connect(port);
		this.input = new DataInputStream(new BufferedInputStream(this.socket.getInputStream(), 1024));
	}

	public RawClient get(String path) throws IOException {
		return send("GET " + path + " HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n");
	}

	public RawClient upgrade(String path) throws IOException {
		send("GET " + path + " HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
				+ "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n");
		assertThat(readHead()).startsWith("http/1.1 101").doesNotContain("connection: close");
		return this;
	}

	RawClient sendFrame(String text) throws IOException {
		return send("\u0081" + (char) (0x80 | text.length()) + "\0\0\0\0" + text);
	}

	public RawClient send(String text) throws IOException {
		this.socket.getOutputStream().write(text.getBytes(StandardCharsets.ISO_8859_1));
		return this;
	}

	/**
	 * Read the status line and the headers.
	 * @return them, in lower case
	 */
	public String readHead() throws IOException {
		StringJoiner head = new StringJoiner("\n");
		for (String line = readLine(); !line.isEmpty(); line = readLine()) {
			head.add(line.toLowerCase(Locale.ROOT));
		}
		return head.toString();
	}

	public Response read() throws IOException {
		String head = readHead();
		return new Response(head, readBody(head));
	}

	/**
	 * Read a body, which must be whole: up to its length, or its last chunk.
	 */
	String readBody(String head) throws IOException {
		Matcher length = Pattern.compile("content-length: (\\d+)").matcher(head);
		if (length.find()) {
			return read(Integer.parseInt(length.group(1)));
		}
		if (!head.contains("transfer-encoding: chunked")) {
			return new String(this.input.readAllBytes(), StandardCharsets.ISO_8859_1);
		}
		StringBuilder body = new StringBuilder();
		int size;
		do {
			size = Integer.parseInt(readLine(), 16);
			body.append(read(size));
			readLine();
		}
		while (size > 0);
		return body.toString();
	}

	/**
	 * Read up to the last chunk, or as far as the server gets.
	 */
	String readToLastChunk() {
		StringBuilder text = new StringBuilder();
		try {
			for (String line = readLine(); !line.equals("0"); line = readLine()) {
				text.append(line).append('\n');
			}
		}
		catch (IOException ex) {
			// Plain Spring Boot cuts the connection
		}
		return text.toString();
	}

	void reset() throws IOException {
		this.socket.setSoLinger(true, 0);
		close();
	}

	public String read(int length) throws IOException {
		byte[] bytes = new byte[length];
		this.input.readFully(bytes);
		return new String(bytes, StandardCharsets.ISO_8859_1);
	}

	private String readLine() throws IOException {
		StringBuilder line = new StringBuilder();
		for (int next = this.input.readUnsignedByte(); next != '\n'; next = this.input.readUnsignedByte()) {
			line.append((char) next);
		}
		return line.toString().strip();
	}

	void awaitClosed() throws IOException {
		try {
			assertThat(this.input.read()).isEqualTo(-1);
		}
		catch (SocketException | SSLException ex) {
			// A reset is a close too
		}
	}

	@Override
	public void close() throws IOException {
		this.socket.close();
	}

	/**
	 * An answer.
	 *
	 * @param head the status line and the headers, in lower case
	 * @param body the body
	 */
	public record Response(String head, String body) {
	}

}
