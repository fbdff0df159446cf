package dev.drain.stores;

import java.util.List;

/**
 * Writes to whatever the store is. A book is a table's rows, a list, a topic or a queue.
 */
public interface Client {

	void write(String book, String entry);

	/**
	 * Write, and wait for the server to say that it has the entry.
	 * @param book the book
	 * @param entry the entry
	 */
	default void confirm(String book, String entry) {
		write(book, entry);
	}

	List<String> read(String book);

}
