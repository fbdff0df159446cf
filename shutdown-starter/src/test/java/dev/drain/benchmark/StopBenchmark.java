package dev.drain.benchmark;

import java.util.List;
import java.util.function.Supplier;

import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.Environment;

import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Http;
import dev.drain.testing.Phase;
import dev.drain.testing.Stack;
import dev.drain.testing.WithPool;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * How long a stop takes when there is nothing to wait for.
 */
@Execution(ExecutionMode.SAME_THREAD)
class StopBenchmark {

	@ParameterizedTest
	@EnumSource(names = { "TOMCAT", "JETTY", "NETTY" })
	void idle(Stack stack) throws Exception {
		Comparison.run("Signal to exit, idle, " + stack, "ms", 11, (enabled) -> {
			try (ForkedApp app = ForkedApp.of().jvmOptions("-Ddeaf=true").on(stack).properties(enabled).start()) {
				assertThat(Http.get(app.port(), "/").get().statusCode()).isEqualTo(404);
				// Let the compiler's threads go quiet
				Fixtures.work(500);
				return Comparison.signalToExit(app);
			}
		});
	}

	@ParameterizedTest
	@ValueSource(ints = { 5_000, 50_000 })
	void beans(int count) throws Exception {
		Comparison.run("Signal to exit, " + count + " beans", "ms", 5, (enabled) -> {
			try (ForkedApp app = ForkedApp.of(ManyBeans.class)
				.jvmOptions("-Ddeaf=true")
				.properties(enabled, "beans=" + count)
				.start()) {
				return Comparison.signalToExit(app);
			}
		});
	}

	/**
	 * A third each of plain, disposable and lifecycle beans, all of which depend on the
	 * pool.
	 */
	@Import(WithPool.class)
	static class ManyBeans {

		@Bean
		static BeanFactoryPostProcessor register(Environment environment) {
			List<Supplier<Object>> kinds = List.of(Object::new, () -> (DisposableBean) Thread::onSpinWait,
					() -> new Phase(1, Runnable::run));
			List<Class<?>> types = List.of(Object.class, DisposableBean.class, Phase.class);
			return (beanFactory) -> {
				for (int i = 0; i < environment.getRequiredProperty("beans", Integer.class); i++) {
					RootBeanDefinition definition = new RootBeanDefinition(types.get(i % 3));
					definition.setInstanceSupplier(kinds.get(i % 3));
					definition.setDependsOn("pool");
					((BeanDefinitionRegistry) beanFactory).registerBeanDefinition("bean" + i, definition);
				}
			};
		}

	}

}
