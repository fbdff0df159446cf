package dev.drain.web;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.mvc.method.annotation.SseEmitter;

import dev.drain.testing.Advice;
import dev.drain.testing.BesidePlainBoot;
import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Http;
import dev.drain.testing.Ledger;
import dev.drain.testing.Slow;
import dev.drain.testing.Stack;
import dev.drain.testing.Trial;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * An answer that is sent as an event stream finishes, or the exit code is not 0.
 */
class AnswersIT {

	@ParameterizedTest
	@EnumSource(names = { "TOMCAT", "NETTY" })
	@Slow
	void firstAnswerThatIsOlderThanTheTimeoutFinishes(Server server) throws Exception {
		BesidePlainBoot.stop(fork(server).properties("drain.timeout=7s"), (trial) -> {
			ask(trial, 1);
			Fixtures.work(7_100);
			trial.app().sigterm();
		}).assertExit(0);
	}

	@Test
	@Slow
	void firstAnswerThatATaskComputesInSilenceFinishes() throws Exception {
		// The task takes longer than the share of the time that subscriptions wait for it
		BesidePlainBoot.stop(Server.TOMCAT.fork(Report.class).properties("drain.timeout=14s"), (trial) -> {
			trial.expect("report", SubscriptionsIT.open(trial, "/report").thenApply((body) -> body.contains("last")));
			trial.app().sigterm();
		}).assertExit(0);
	}

	@ParameterizedTest
	@EnumSource
	void firstAnswerThatPausesFinishes(Server server) throws Exception {
		BesidePlainBoot.stop(fork(server), (trial) -> {
			trial.expect("answer", SubscriptionsIT.open(trial, "/thinking").thenApply((body) -> body.contains("last")));
			trial.app().sigterm();
		}).assertExit(0);
	}

	@ParameterizedTest
	@EnumSource
	void silentStreamIsUnconfirmedUntilTheAdviceIsApplied(Server server) throws Exception {
		ForkedApp.Builder service = fork(server).properties("drain.timeout=15s");
		try (ForkedApp app = service.start(); RawClient client = new RawClient(app, Transport.CLEAR).get("/comments")) {
			// Two thirds of the way to the cut-off at 13.5 s
			assertThat(app.awaitEvent("subscribed").sigterm().assertExit(143).output())
				.containsPattern("web (8|9|10)[.s]");
			service.properties(Advice.settingIn(app.output(), "drain.web.subscriptions"));
		}
		try (ForkedApp app = service.start(); RawClient client = new RawClient(app, Transport.CLEAR).get("/comments")) {
			assertThat(app.awaitEvent("subscribed").sigterm().assertExit(0).output()).containsPattern("web [0-3][.s]");
			assertThat(client.read().body()).doesNotContain("data");
		}
	}

	@Test
	@Slow
	void answerGetsItsTimeOnAnEndpointWhoseStreamsFinish() throws Exception {
		BesidePlainBoot.stop(Server.TOMCAT.fork(), (trial) -> {
			trial.app().open("stream");
			Http.get(trial.app().port(), "/answer").join();
			trial.expect("answer", Http.get(trial.app().port(), "/answer?pause=7000")
				.thenApply((response) -> response.body().contains("last")));
			trial.app().awaitEvents("at stream", 2).sigterm();
		}).assertExit(0);
	}

	@ParameterizedTest
	@ValueSource(strings = { "NETTY", "TOMCAT", "JETTY" })
	void firstAnswerThatIsCutIsUnconfirmed(Server server) throws Exception {
		// Long enough for it to pass for a subscription, if its data went unseen
		try (ForkedApp app = fork(server).properties("drain.groups.web.timeout=7s").start();
				RawClient client = new RawClient(app, Transport.CLEAR).get("/tokens?seconds=60")) {
			app.awaitEvent("subscribed").sigterm();
			assertThat(client.read().body()).contains("token").doesNotContain("last");
			assertThat(app.assertExit(143).output()).contains("GET /tokens", "drain.web.subscriptions=/tokens");
		}
	}

	@ParameterizedTest
	@EnumSource(names = { "TOMCAT", "NETTY" })
	void answerThatIsCutExitsOne(Server server) throws Exception {
		try (ForkedApp app = fork(server).properties("drain.groups.web.timeout=3s").start();
				RawClient client = new RawClient(app, Transport.CLEAR)) {
			// On one connection, so that the first has ended on the server too
			assertThat(client.get("/tokens").read().body()).contains("last");
			client.get("/tokens?seconds=60").readHead();
			assertThat(app.sigterm().assertExit(1).output()).contains("in the middle of an answer: GET /tokens");
		}
	}

	private static ForkedApp.Builder fork(Server server) {
		return server.fork(Feeds.class).with(Stack.REACTOR);
	}

	private static void ask(Trial trial, int seconds) throws Exception {
		trial.expect("answer",
				SubscriptionsIT.open(trial, "/tokens?seconds=" + seconds).thenApply((body) -> body.contains("last")));
	}

	@RestController
	static class Report {

		@Autowired
		@Qualifier("applicationTaskExecutor")
		private AsyncTaskExecutor executor;

		@GetMapping("/report")
		@SuppressWarnings("FutureReturnValueIgnored")
		SseEmitter report() {
			SseEmitter emitter = new SseEmitter();
			this.executor.submit(() -> {
				Fixtures.event("subscribed");
				Ledger.workIntoTheStop(9_500);
				emitter.send("last");
				emitter.complete();
				return null;
			});
			return emitter;
		}

	}

}
