package dev.drain.internal.web.servlet;

import java.io.PrintWriter;

/**
 * Gives notice before anything that may commit a response.
 */
final class NotifyingWriter extends PrintWriter {

	private final Runnable beforeWrite;

	NotifyingWriter(PrintWriter delegate, Runnable beforeWrite) {
		super(delegate);
		this.beforeWrite = beforeWrite;
	}

	@Override
	public void write(int character) {
		this.beforeWrite.run();
		super.write(character);
	}

	@Override
	public void write(char[] characters, int offset, int length) {
		this.beforeWrite.run();
		super.write(characters, offset, length);
	}

	@Override
	public void write(String text, int offset, int length) {
		this.beforeWrite.run();
		super.write(text, offset, length);
	}

	@Override
	public void flush() {
		this.beforeWrite.run();
		super.flush();
	}

	@Override
	public void close() {
		this.beforeWrite.run();
		super.close();
	}

}
