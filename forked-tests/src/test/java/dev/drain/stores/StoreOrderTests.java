package dev.drain.stores;

import com.mongodb.client.MongoClient;
import org.aopalliance.intercept.MethodInterceptor;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

import org.springframework.aop.framework.ProxyFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

import dev.drain.testing.Fixtures;
import dev.drain.testing.NulledApp;
import dev.drain.testing.Pool;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * The order among the stores, on the nulled process.
 */
class StoreOrderTests {

	@AutoClose
	private final NulledApp app = new NulledApp();

	@Test
	void poolsCloseThenRedisThenMongoThenTheNamedOnes() throws Exception {
		this.app.properties("drain.groups.stores.beans=search").bean("pool", new Pool(this.app.note("pool")));
		this.app.bean("redis", new LettuceConnectionFactory() {
			@Override
			public void stop() {
				if (isRunning()) {
					StoreOrderTests.this.app.record("redis");
				}
				super.stop();
			}
		});
		ProxyFactory mongo = new ProxyFactory(MongoClient.class, (MethodInterceptor) (call) -> {
			this.app.record("mongo " + call.getMethod().getName());
			return null;
		});
		this.app.bean("mongo", mongo.getProxy()).bean("search", (AutoCloseable) this.app.note("search")::run);
		this.app.disposable("outbox", this.app.note("outbox")).start().sigterm().exits.awaitCode(Fixtures.TIMEOUT);
		assertThat(this.app.events()).containsExactly("outbox", "pool", "redis", "mongo close", "search");
	}

}
