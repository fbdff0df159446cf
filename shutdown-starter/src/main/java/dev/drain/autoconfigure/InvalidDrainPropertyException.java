package dev.drain.autoconfigure;

/**
 * A {@code drain.*} property that would be a surprise at shutdown.
 */
final class InvalidDrainPropertyException extends RuntimeException {

	private final String advice;

	InvalidDrainPropertyException(String property, String problem, String advice) {
		super(property + " " + problem + ".");
		this.advice = advice;
	}

	String advice() {
		return this.advice;
	}

}
