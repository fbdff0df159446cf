package dev.drain.internal.web.servlet;

import java.io.IOException;

import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;

/**
 * Gives notice before anything that may commit a response, and of a write that fails.
 */
final class NotifyingOutputStream extends ServletOutputStream {

	private final ServletOutputStream delegate;

	private final Runnable beforeWrite;

	private final Runnable onFailure;

	NotifyingOutputStream(ServletOutputStream delegate, Runnable beforeWrite, Runnable onFailure) {
		this.delegate = delegate;
		this.beforeWrite = beforeWrite;
		this.onFailure = onFailure;
	}

	private void notifying(Write write) throws IOException {
		this.beforeWrite.run();
		try {
			write.run();
		}
		catch (IOException ex) {
			this.onFailure.run();
			throw ex;
		}
	}

	@Override
	public void write(int value) throws IOException {
		notifying(() -> this.delegate.write(value));
	}

	@Override
	public void write(byte[] bytes, int offset, int length) throws IOException {
		notifying(() -> this.delegate.write(bytes, offset, length));
	}

	// Containers differ in the encoding
	@Override
	public void print(String text) throws IOException {
		notifying(() -> this.delegate.print(text));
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
