package dev.drain.internal.web;

import java.io.IOException;
import java.io.PrintWriter;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import org.jspecify.annotations.Nullable;

import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.context.request.async.DeferredResult;
import org.springframework.web.context.request.async.DeferredResultProcessingInterceptor;

/**
 * A servlet response that says {@code Connection: close} if a drain has begun by the time
 * it is committed, and that notices when it is an event stream.
 */
final class TrackedResponse extends HttpServletResponseWrapper implements DeferredResultProcessingInterceptor {

	private final Requests requests;

	private final TrackedRequest tracked;

	private final HttpServletRequest request;

	private volatile @Nullable DeferredResult<?> undecided;

	private @Nullable ServletOutputStream stream;

	TrackedResponse(HttpServletRequest request, HttpServletResponse response, Requests requests,
			TrackedRequest tracked) {
		super(response);
		this.requests = requests;
		this.tracked = tracked;
		this.request = request;
	}

	void serve(ServletRequest request, ServletResponse response, FilterChain chain)
			throws IOException, ServletException {
		this.tracked.runsOn(Thread.currentThread());
		try {
			chain.doFilter(request, response);
		}
		finally {
			this.tracked.runsOn(null);
			// An asynchronous response is another thread's by now
			if (!request.isAsyncStarted()) {
				closeIfDraining();
			}
		}
	}

	/**
	 * Spring MVC ends an emitter, and a {@code Flux}, by setting this result.
	 */
	@Override
	public <T> void preProcess(NativeWebRequest request, DeferredResult<T> result) {
		if (EventStream.isTypeOf(getContentType()) || EventHandlers.serve(request)) {
			streamUntil(result);
		}
		else {
			this.undecided = result;
		}
	}

	@SuppressWarnings("NullAway")
	private void streamUntil(DeferredResult<?> result) {
		this.requests.stream(this.tracked, () -> {
			// With any other type, a browser would give up instead of reconnecting
			if (!isCommitted() && getContentType() == null) {
				setContentType(MediaType.TEXT_EVENT_STREAM_VALUE);
			}
			result.setResult(null);
		});
	}

	private void beforeWrite() {
		closeIfDraining();
		DeferredResult<?> result = this.undecided;
		if (result != null) {
			this.undecided = null;
			if (EventStream.isTypeOf(getContentType())) {
				streamUntil(result);
			}
		}
		EventStream events = this.tracked.stream();
		if (events != null) {
			events.onEvent();
		}
	}

	// The header is illegal on HTTP/2, and would spoil an upgrade
	private void closeIfDraining() {
		if (this.requests.isDraining() && !isCommitted() && this.request.getProtocol().startsWith("HTTP/1")
				&& getStatus() != SC_SWITCHING_PROTOCOLS) {
			setHeader(HttpHeaders.CONNECTION, "close");
		}
	}

	@Override
	public ServletOutputStream getOutputStream() throws IOException {
		if (this.stream == null) {
			this.stream = new NotifyingOutputStream(super.getOutputStream(), this::beforeWrite);
		}
		return this.stream;
	}

	@Override
	public PrintWriter getWriter() throws IOException {
		return new NotifyingWriter(super.getWriter(), this::beforeWrite);
	}

	@Override
	public void reset() {
		this.stream = null;
		super.reset();
	}

	@Override
	public void flushBuffer() throws IOException {
		beforeWrite();
		super.flushBuffer();
	}

	@Override
	public void sendError(int status) throws IOException {
		closeIfDraining();
		super.sendError(status);
	}

	@Override
	public void sendError(int status, @Nullable String message) throws IOException {
		closeIfDraining();
		super.sendError(status, message);
	}

	@Override
	public void sendRedirect(String location) throws IOException {
		closeIfDraining();
		super.sendRedirect(location);
	}

}
