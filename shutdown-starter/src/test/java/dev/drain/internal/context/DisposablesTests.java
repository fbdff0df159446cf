package dev.drain.internal.context;

import java.util.ArrayList;
import java.util.List;

import org.junit.jupiter.api.Test;

import org.springframework.beans.factory.DisposableBean;
import org.springframework.context.support.GenericApplicationContext;

import static org.assertj.core.api.Assertions.assertThat;

class DisposablesTests {

	@Test
	void callbacksStillRunOnceEachShouldSpringMoveItsList() throws Exception {
		List<String> destroyed = new ArrayList<>();
		GenericApplicationContext context = new GenericApplicationContext();
		for (String name : List.of("outbox", "sender")) {
			context.registerBean(name, DisposableBean.class, () -> () -> destroyed.add(name));
		}
		context.refresh();
		Disposables disposables = new Disposables(context.getDefaultListableBeanFactory(), null);
		assertThat(disposables.newestFirst()).containsSequence("sender", "outbox");
		disposables.destroy("outbox");
		context.close();
		assertThat(destroyed).containsExactly("outbox", "sender");
	}

}
