package dev.drain.libraries.camel;

import org.apache.camel.Exchange;
import org.apache.camel.Route;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.spi.RoutePolicy;
import org.apache.camel.support.RoutePolicySupport;
import org.apache.camel.support.service.ServiceHelper;
import org.apache.camel.throttling.ThrottlingInflightRoutePolicy;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;

import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Bean;
import org.springframework.jms.core.JmsTemplate;

import dev.drain.libraries.Jobs;
import dev.drain.libraries.Library;
import dev.drain.libraries.Servers;
import dev.drain.stores.Store;
import dev.drain.testing.BesidePlainBoot;
import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Ledger;
import dev.drain.testing.Slow;
import dev.drain.testing.Stack;
import dev.drain.testing.Trial;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Camel's routes take no new message during a stop, and are told of it.
 */
@DisabledIfSystemProperty(named = "forked.classpath", matches = ".+", disabledReason = "Only this class path has Camel")
class CamelIT {

	@AutoClose
	private static final Servers servers = new Servers();

	@Test
	@Slow
	void camelsLoopIsToldOfTheStop() throws Exception {
		BesidePlainBoot
			.stop(Library.CAMEL.fork(servers).sources(Loop.class), (trial) -> trial.sigtermAt("accepted loop"))
			.assertExit(0);
	}

	@Test
	@Slow
	void camelsThrottlingPolicyDoesNotResumeASuspendedRoute() throws Exception {
		Trial trial = stopJmsRoute(ThrottlingInflightRoutePolicy.class);
		assertThat(trial.assertExit(0).finished()).containsExactly("0");
	}

	@Test
	void camelStopsOnceAnotherPolicyResumesASuspendedRoute() throws Exception {
		Trial trial = stopJmsRoute(Resuming.class);
		assertThat(trial.assertExit(0).finished()).isSubsetOf("0", "1");
	}

	private static Trial stopJmsRoute(Class<?> policy) throws Exception {
		return BesidePlainBoot.stop(
				ForkedApp.of(JmsRoute.class, policy)
					.with(Stack.CAMEL, Stack.JMS)
					.properties(servers.propertiesOf(Store.ARTEMIS))
					.properties("jobs=20", "into-the-stop=true", "millis=2000", "drain.timeout=12s"),
				(trial) -> trial.app().awaitEvent("arrived").awaitEvent("accepted 0").sigterm());
	}

	static class Loop extends RouteBuilder {

		@Override
		public void configure() {
			from("timer:once?repeatCount=1&delay=0").process((exchange) -> Ledger.accept("loop"))
				.loopDoWhile(constant(true))
				.breakOnShutdown()
				.process((exchange) -> Fixtures.work(50))
				.end()
				.process((exchange) -> Ledger.finish("loop"));
		}

	}

	static class JmsRoute extends Jobs {

		@Autowired
		private JmsTemplate jms;

		@Bean
		RouteBuilder routes(RoutePolicy policy) {
			return new RouteBuilder() {

				@Override
				public void configure() {
					from("jms:queue:" + JmsRoute.this.trial).routePolicy(policy)
						.process((exchange) -> handle(exchange.getMessage().getBody(String.class)));
				}

			};
		}

		@Override
		protected void submit(String id) {
			this.jms.convertAndSend(this.trial, id);
		}

	}

	static class Resuming extends RoutePolicySupport {

		@Override
		public void onExchangeDone(Route route, Exchange exchange) {
			ServiceHelper.resumeService(route.getConsumer());
		}

	}

}
