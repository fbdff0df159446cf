package dev.drain.web;

import java.util.ArrayList;
import java.util.List;

import dev.drain.testing.ForkedApp;
import dev.drain.testing.Stack;
import dev.drain.testing.WithPool;

/**
 * The servers that every web test runs against, each with the same endpoints.
 */
public enum Server {

	TOMCAT(Stack.TOMCAT, ServletEndpoints.class), JETTY(Stack.JETTY, ServletEndpoints.class),
	NETTY(Stack.NETTY, ReactiveEndpoints.class);

	private final Stack stack;

	private final Class<?> endpoints;

	Server(Stack stack, Class<?> endpoints) {
		this.stack = stack;
		this.endpoints = endpoints;
	}

	public ForkedApp.Builder fork(Class<?>... more) {
		List<Class<?>> sources = new ArrayList<>(List.of(WithPool.class, Witness.class, this.endpoints));
		sources.addAll(List.of(more));
		return ForkedApp.of(sources.toArray(Class<?>[]::new))
			.on(this.stack)
			.with(Stack.JSON)
			.properties("spring.mvc.async.request-timeout=-1");
	}

}
