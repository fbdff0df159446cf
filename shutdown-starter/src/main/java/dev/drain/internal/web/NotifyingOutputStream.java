package dev.drain.internal.web;

import java.io.IOException;

import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;

/**
 * Gives notice before anything that may commit a response.
 */
final class NotifyingOutputStream extends ServletOutputStream {

	private final ServletOutputStream delegate;

	private final Runnable beforeWrite;

	NotifyingOutputStream(ServletOutputStream delegate, Runnable beforeWrite) {
		this.delegate = delegate;
		this.beforeWrite = beforeWrite;
	}

	private ServletOutputStream notifying() {
		this.beforeWrite.run();
		return this.delegate;
	}

	@Override
	public void write(int value) throws IOException {
		notifying().write(value);
	}

	@Override
	public void write(byte[] bytes, int offset, int length) throws IOException {
		notifying().write(bytes, offset, length);
	}

	// Containers differ in the encoding
	@Override
	public void print(String text) throws IOException {
		notifying().print(text);
	}

	@Override
	public void flush() throws IOException {
		notifying().flush();
	}

	@Override
	public void close() throws IOException {
		notifying().close();
	}

	@Override
	public boolean isReady() {
		return this.delegate.isReady();
	}

	@Override
	public void setWriteListener(WriteListener listener) {
		this.delegate.setWriteListener(listener);
	}

}
