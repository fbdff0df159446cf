package dev.drain.internal.web;

import java.io.IOException;

import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;

/**
 * Tracks the requests of a servlet container, asynchronous ones to their end.
 */
public final class RequestTrackingFilter implements Filter {

	private final Requests requests;

	public RequestTrackingFilter(Requests requests) {
		this.requests = requests;
	}

	@Override
	public void doFilter(ServletRequest servletRequest, ServletResponse response, FilterChain chain)
			throws IOException, ServletException {
		HttpServletRequest request = (HttpServletRequest) servletRequest;
		TrackedRequest tracked = this.requests.create(request.getMethod(), request.getRequestURI());
		tracked.runsOn(Thread.currentThread());
		Runnable untrack = this.requests.track(tracked);
		try {
			chain.doFilter(request, response);
		}
		finally {
			tracked.runsOn(null);
			if (request.isAsyncStarted()) {
				request.getAsyncContext().addListener(new Completion(untrack));
			}
			else {
				untrack.run();
			}
		}
	}

	/**
	 * A container completes an asynchronous request after a timeout or an error too.
	 */
	private record Completion(Runnable untrack) implements AsyncListener {

		@Override
		public void onComplete(AsyncEvent event) {
			this.untrack.run();
		}

		@Override
		public void onStartAsync(AsyncEvent event) {
			event.getAsyncContext().addListener(this);
		}

		@Override
		public void onTimeout(AsyncEvent event) {
		}

		@Override
		public void onError(AsyncEvent event) {
		}

	}

}
