package dev.drain.projects;

import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

import dev.drain.internal.support.Poll;
import dev.drain.testing.Fixtures;
import dev.drain.testing.Ledger;

/**
 * A request that waits for a process, which only the engine's job executor can complete.
 */
@RestController
class ProcessRequest {

	private final Object engine;

	ProcessRequest(BeanFactory beans, @Value("${engine-bean}") String engine) {
		this.engine = beans.getBean(engine);
	}

	@GetMapping("/loan")
	String loan() throws InterruptedException {
		Fixtures.event("applied");
		Ledger.workIntoTheStop(0);
		call("startProcessInstanceByKey('timer')");
		Poll.whileTrue(() -> !call("createProcessInstanceQuery().count()").equals(0L));
		return "granted";
	}

	private Object call(String method) {
		return new SpelExpressionParser().parseExpression("runtimeService." + method).getValue(this.engine);
	}

}
