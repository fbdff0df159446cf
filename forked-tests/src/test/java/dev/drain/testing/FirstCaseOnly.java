package dev.drain.testing;

import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.platform.commons.support.AnnotationSupport;

/**
 * Runs only the first case of a parameterized forked test, unless the property
 * {@code cases} is {@code all}, or is {@code marked} and the test has {@link EveryCase}.
 */
public final class FirstCaseOnly implements ExecutionCondition {

	@Override
	public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
		String cases = System.getProperty("cases", "all");
		boolean marked = AnnotationSupport.isAnnotated(context.getTestMethod(), EveryCase.class)
				|| AnnotationSupport.isAnnotated(context.getTestClass(), EveryCase.class);
		boolean later = context.getUniqueId().matches(".*invocation:#(?!1]).*");
		return (later && !cases.equals("all") && !(marked && cases.equals("marked")))
				? ConditionEvaluationResult.disabled("Needs -Pfull") : ConditionEvaluationResult.enabled(null);
	}

}
