package dev.drain.internal.web.servlet;

import java.io.IOException;

import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import org.jspecify.annotations.Nullable;

/**
 * Notifies a response before anything that may commit it, of the bytes that are written,
 * and of a write that fails.
 */
final class NotifyingOutputStream extends ServletOutputStream {

	private final ServletOutputStream delegate;

	private final TrackedResponse response;

	NotifyingOutputStream(ServletOutputStream delegate, TrackedResponse response) {
		this.delegate = delegate;
		this.response = response;
	}

	private void notifying(Write write) throws IOException {
		this.response.beforeWrite();
		try {
			write.run();
		}
		catch (IOException ex) {
			this.response.onFailedWrite();
			throw ex;
		}
	}

	@Override
	public void write(int value) throws IOException {
		notifying(() -> this.delegate.write(value));
		this.response.afterWrite(1, (index) -> value);
	}

	@Override
	public void write(byte[] bytes, int offset, int length) throws IOException {
		notifying(() -> this.delegate.write(bytes, offset, length));
		this.response.afterWrite(length, (index) -> bytes[offset + index]);
	}

	// Containers differ in the encoding
	@Override
	public void print(@Nullable String text) throws IOException {
		notifying(() -> this.delegate.print(text));
		if (text != null) {
			this.response.afterWrite(text.length(), text::charAt);
		}
	}

	@Override
	public void flush() throws IOException {
		notifying(this.delegate::flush);
	}

	@Override
	public void close() throws IOException {
		notifying(this.delegate::close);
	}

	@Override
	public boolean isReady() {
		return this.delegate.isReady();
	}

	@Override
	public void setWriteListener(WriteListener listener) {
		this.delegate.setWriteListener(listener);
	}

	private interface Write {

		void run() throws IOException;

	}

}
