package dev.drain.internal.web.servlet;

import java.io.IOException;

import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;

import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.core.Ordered;
import org.springframework.http.HttpHeaders;
import org.springframework.web.context.request.async.WebAsyncUtils;

import dev.drain.internal.web.Requests;
import dev.drain.internal.web.TrackedRequest;

/**
 * Tracks the requests of a servlet container, asynchronous ones to their end.
 */
public final class RequestTrackingFilter implements Filter {

	private static final String HANDLER = "org.springframework.web.servlet.HandlerMapping.bestMatchingHandler";

	private final Requests requests;

	private RequestTrackingFilter(Requests requests) {
		this.requests = requests;
	}

	public static FilterRegistrationBean<RequestTrackingFilter> registration(Requests requests) {
		FilterRegistrationBean<RequestTrackingFilter> registration = new FilterRegistrationBean<>(
				new RequestTrackingFilter(requests));
		registration.setDispatcherTypes(DispatcherType.REQUEST, DispatcherType.ASYNC);
		registration.setOrder(Ordered.HIGHEST_PRECEDENCE);
		return registration;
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
			if (this.requests.isDraining()) {
				this.requests.noteHandled(tracked, request.getAttribute(HANDLER), response.getStatus(),
						request.getHeader(HttpHeaders.USER_AGENT));
			}
			if (request.isAsyncStarted()) {
				new AsyncEnd(this.requests, tracked, untrack).listenTo(request, response);
			}
			else {
				untrack.run();
			}
		}
	}

	private static void resume(HttpServletRequest request, ServletResponse response, FilterChain chain)
			throws IOException, ServletException {
		TrackedResponse tracked = TrackedResponse.of(request);
		if (tracked != null) {
			tracked.serve(request, response, chain);
		}
		else {
			chain.doFilter(request, response);
		}
	}

}
