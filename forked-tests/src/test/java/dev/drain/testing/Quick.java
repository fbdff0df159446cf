package dev.drain.testing;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Marks the test that stands for one of the manual's promises in a plain
 * {@code mvn verify}. Of a parameterized test only the first case runs there. The
 * {@code full} profile runs everything.
 */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@Tag("quick")
@ExtendWith(Quick.FirstCase.class)
public @interface Quick {

	class FirstCase implements ExecutionCondition {

		@Override
		public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
			boolean later = context.getUniqueId().matches(".*invocation:#(?!1]).*");
			return (later && !Boolean.getBoolean("full")) ? ConditionEvaluationResult.disabled("Needs -Pfull")
					: ConditionEvaluationResult.enabled(null);
		}

	}

}
