package dev.drain.internal.web.servlet;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntUnaryOperator;

import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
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
import org.springframework.web.context.request.async.WebAsyncUtils;

import dev.drain.internal.web.EventStream;
import dev.drain.internal.web.LongPoll;
import dev.drain.internal.web.Requests;
import dev.drain.internal.web.TrackedRequest;

/**
 * A servlet response that says {@code Connection: close} if a drain has begun by the time
 * it is committed, and that notices when it is an event stream or a long poll.
 */
final class TrackedResponse extends HttpServletResponseWrapper implements DeferredResultProcessingInterceptor {

	private final Requests requests;

	private final TrackedRequest tracked;

	private final HttpServletRequest request;

	private final CompletableFuture<Boolean> clientGone = new CompletableFuture<>();

	private volatile boolean writeFailed;

	private volatile @Nullable Object pattern;

	private volatile @Nullable DeferredResult<?> undecided;

	private @Nullable ServletOutputStream stream;

	TrackedResponse(HttpServletRequest request, HttpServletResponse response, Requests requests,
			TrackedRequest tracked) {
		super(response);
		this.requests = requests;
		this.tracked = tracked;
		this.request = request;
	}

	static @Nullable TrackedResponse of(ServletRequest request) {
		return (TrackedResponse) WebAsyncUtils.getAsyncManager(request)
			.getDeferredResultInterceptor(TrackedResponse.class);
	}

	TrackedRequest request() {
		return this.tracked;
	}

	/**
	 * Return what completes once a write has failed, and no dispatch is running.
	 */
	CompletableFuture<?> clientGone() {
		return this.clientGone;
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
			else if (this.writeFailed) {
				this.clientGone.complete(true);
			}
		}
	}

	void onFailedWrite() {
		this.writeFailed = true;
		if (this.tracked.thread() == null) {
			this.clientGone.complete(true);
		}
	}

	/**
	 * Spring MVC ends an emitter, and a {@code Flux}, by setting this result.
	 */
	@Override
	public <T> void preProcess(NativeWebRequest request, DeferredResult<T> result) {
		this.pattern = EventHandlers.patternOf(request);
		if (EventStream.isTypeOf(getContentType()) || EventHandlers.serve(request)) {
			streamUntil(result);
		}
		else {
			this.undecided = result;
			if (!isCommitted() && request instanceof AsyncListener timeoutHandling) {
				this.requests.suspend(this.tracked, this.pattern, EventHandlers.returnsADeferredResult(request),
						() -> timeOut(result, timeoutHandling));
			}
		}
	}

	/**
	 * Have Spring MVC handle a time-out, as it does when the container reports one.
	 */
	private void timeOut(DeferredResult<?> result, AsyncListener timeoutHandling) {
		try {
			if (!result.isSetOrExpired()) {
				timeoutHandling.onTimeout(new AsyncEvent(this.request.getAsyncContext()));
			}
		}
		catch (IOException ex) {
			throw new IllegalStateException(ex);
		}
	}

	@Override
	public <T> void postProcess(NativeWebRequest request, DeferredResult<T> result, @Nullable Object outcome) {
		EventStream events = this.tracked.stream();
		if (events != null && !(outcome instanceof Throwable) && !this.writeFailed
				&& !this.requests.isBeingReplaced(this.tracked)) {
			events.onCompletion();
		}
		LongPoll poll = this.tracked.poll();
		if (poll != null) {
			poll.onResume();
			if (!(outcome instanceof Throwable)) {
				poll.onResult();
			}
		}
	}

	@SuppressWarnings("NullAway")
	private void streamUntil(DeferredResult<?> result) {
		this.requests.stream(this.tracked, this.pattern, () -> {
			// With any other type, a browser would give up instead of reconnecting
			if (!isCommitted() && getContentType() == null) {
				setContentType(MediaType.TEXT_EVENT_STREAM_VALUE);
			}
			result.setResult(null);
		});
	}

	void beforeWrite() {
		closeIfDraining();
		DeferredResult<?> result = this.undecided;
		if (result != null) {
			this.undecided = null;
			Optional.ofNullable(this.tracked.poll()).ifPresent(LongPoll::onResume);
			if (EventStream.isTypeOf(getContentType())) {
				streamUntil(result);
			}
		}
	}

	void afterWrite(int length, IntUnaryOperator byteAt) {
		EventStream events = this.tracked.stream();
		if (events != null) {
			events.onWrite(length, byteAt);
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
			this.stream = new NotifyingOutputStream(super.getOutputStream(), this);
		}
		return this.stream;
	}

	@Override
	public PrintWriter getWriter() throws IOException {
		// Spring MVC sends no events through a writer, so its text is not searched for
		// comments
		return new NotifyingWriter(super.getWriter(), () -> {
			beforeWrite();
			Optional.ofNullable(this.tracked.stream()).ifPresent(EventStream::onData);
		});
	}

	@Override
	public void reset() {
		this.stream = null;
		super.reset();
	}

	@Override
	public void flushBuffer() throws IOException {
		beforeWrite();
		try {
			super.flushBuffer();
		}
		catch (IOException ex) {
			onFailedWrite();
			throw ex;
		}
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
