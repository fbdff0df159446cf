package dev.drain.internal.web;

import java.io.IOException;

import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;

import org.springframework.web.context.request.async.WebAsyncUtils;

/**
 * Tracks the requests of a servlet container, asynchronous ones to their end.
 */
public final class RequestTrackingFilter implements Filter {

	private final Requests requests;

	public RequestTrackingFilter(Requests requests) {
		this.requests = requests;
	}

	@Override
	public void doFilter(ServletRequest servletRequest, ServletResponse servletResponse, FilterChain chain)
			throws IOException, ServletException {
		HttpServletRequest request = (HttpServletRequest) servletRequest;
		if (request.getDispatcherType() == DispatcherType.ASYNC) {
			resume(request, servletResponse, chain);
			return;
		}
		TrackedRequest tracked = this.requests.create(request.getMethod(), request.getRequestURI());
		TrackedResponse response = new TrackedResponse(request, (HttpServletResponse) servletResponse, this.requests,
				tracked);
		WebAsyncUtils.getAsyncManager(request).registerDeferredResultInterceptor(TrackedResponse.class, response);
		Runnable untrack = this.requests.track(tracked);
		try {
			response.serve(request, response, chain);
		}
		finally {
			if (request.isAsyncStarted()) {
				request.getAsyncContext().addListener(new Completion(untrack));
			}
			else {
				untrack.run();
			}
		}
	}

	private static void resume(HttpServletRequest request, ServletResponse response, FilterChain chain)
			throws IOException, ServletException {
		if (WebAsyncUtils.getAsyncManager(request)
			.getDeferredResultInterceptor(TrackedResponse.class) instanceof TrackedResponse tracked) {
			tracked.serve(request, response, chain);
		}
		else {
			chain.doFilter(request, response);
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
