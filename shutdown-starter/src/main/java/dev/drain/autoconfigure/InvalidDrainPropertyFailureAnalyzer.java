package dev.drain.autoconfigure;

import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

/**
 * Reports an {@link InvalidDrainPropertyException}, ahead of the analyzer for the binding
 * failure that may wrap it.
 */
@Order(Ordered.HIGHEST_PRECEDENCE)
final class InvalidDrainPropertyFailureAnalyzer extends AbstractFailureAnalyzer<InvalidDrainPropertyException> {

	@Override
	protected FailureAnalysis analyze(Throwable rootFailure, InvalidDrainPropertyException cause) {
		return new FailureAnalysis(cause.getMessage(), cause.advice(), cause);
	}

}
