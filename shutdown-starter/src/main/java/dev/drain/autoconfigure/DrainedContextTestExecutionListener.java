package dev.drain.autoconfigure;

import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.TestContext;
import org.springframework.test.context.support.AbstractTestExecutionListener;
import org.springframework.test.context.support.DependencyInjectionTestExecutionListener;

import dev.drain.ProcessWrapper;

/**
 * Takes a context that a test has drained out of the test framework's cache. The
 * framework fails on finding a closed one there, before even {@code @DirtiesContext} has
 * its turn.
 */
final class DrainedContextTestExecutionListener extends AbstractTestExecutionListener {

	private static final String CONTEXT = DrainedContextTestExecutionListener.class.getName() + ".context";

	@Override
	public int getOrder() {
		// After a test, listeners are called in reverse
		return LOWEST_PRECEDENCE;
	}

	@Override
	public void beforeTestExecution(TestContext test) {
		if (test.hasApplicationContext()
				&& test.getApplicationContext() instanceof ConfigurableApplicationContext context
				&& context.getBeanNamesForType(ProcessWrapper.class, false, false).length > 0) {
			test.setAttribute(CONTEXT, context);
		}
	}

	@Override
	public void afterTestExecution(TestContext test) {
		if (test.removeAttribute(CONTEXT) instanceof ConfigurableApplicationContext context && context.isClosed()) {
			test.markApplicationContextDirty(DirtiesContext.HierarchyMode.EXHAUSTIVE);
			test.setAttribute(DependencyInjectionTestExecutionListener.REINJECT_DEPENDENCIES_ATTRIBUTE, true);
		}
	}

}
