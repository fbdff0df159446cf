package dev.drain.autoconfigure;

/**
 * A {@code drain.*} property that would be a surprise at shutdown.
 */
final class InvalidDrainPropertyException extends RuntimeException {

	private final String mend;

	InvalidDrainPropertyException(String property, String problem, String mend) {
		super(property + " " + problem + ".");
		this.mend = mend;
	}

	String mend() {
		return this.mend;
	}

}
