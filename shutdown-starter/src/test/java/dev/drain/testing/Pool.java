package dev.drain.testing;

import java.io.PrintWriter;
import java.sql.Connection;
import java.util.logging.Logger;

import javax.sql.DataSource;

/**
 * A {@link DataSource} that does nothing but close, for tests of the order.
 */
public class Pool implements DataSource, AutoCloseable {

	private final Runnable onClose;

	/**
	 * Create one that records the event {@code pool closed}.
	 */
	public Pool() {
		this(() -> Fixtures.event("pool closed"));
	}

	public Pool(Runnable onClose) {
		this.onClose = onClose;
	}

	@Override
	public void close() {
		this.onClose.run();
	}

	@Override
	public Connection getConnection() {
		throw new UnsupportedOperationException();
	}

	@Override
	public Connection getConnection(String username, String password) {
		return getConnection();
	}

	@Override
	public PrintWriter getLogWriter() {
		return null;
	}

	@Override
	public void setLogWriter(PrintWriter out) {
	}

	@Override
	public void setLoginTimeout(int seconds) {
	}

	@Override
	public int getLoginTimeout() {
		return 0;
	}

	@Override
	public Logger getParentLogger() {
		return Logger.getGlobal();
	}

	@Override
	public <T> T unwrap(Class<T> type) {
		return type.cast(this);
	}

	@Override
	public boolean isWrapperFor(Class<?> type) {
		return type.isInstance(this);
	}

}
