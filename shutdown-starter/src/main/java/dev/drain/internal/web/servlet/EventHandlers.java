package dev.drain.internal.web.servlet;

import org.jspecify.annotations.Nullable;

import org.springframework.core.ResolvableType;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.http.codec.ServerSentEvent;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.async.DeferredResult;
import org.springframework.web.method.HandlerMethod;

/**
 * Recognises the controller methods that answer with server-sent events. Spring MVC sets
 * the content type only with the first event, which a subscription may never have had.
 */
final class EventHandlers {

	// By name, since a servlet application need not have Spring MVC or Reactor
	private static final String ATTRIBUTE = "org.springframework.web.servlet.HandlerMapping.";

	private static final String SSE_EMITTER = "org.springframework.web.servlet.mvc.method.annotation.SseEmitter";

	private static final String FLUX = "reactor.core.publisher.Flux";

	private EventHandlers() {
	}

	static boolean serve(NativeWebRequest request) {
		if (!(attribute(request, "bestMatchingHandler") instanceof HandlerMethod handler)) {
			return false;
		}
		ResolvableType body = ResolvableType.forMethodReturnType(handler.getMethod());
		body = (body.toClass() == ResponseEntity.class) ? body.getGeneric() : body;
		if (!body.toClass().getName().equals(FLUX)) {
			return body.toClass().getName().equals(SSE_EMITTER);
		}
		Object produces = attribute(request, "producibleMediaTypes");
		String types = String.valueOf((produces != null) ? produces : request.getHeader("Accept"));
		return body.getGeneric().toClass() == ServerSentEvent.class
				|| types.contains(MediaType.TEXT_EVENT_STREAM_VALUE);
	}

	static boolean returnsADeferredResult(NativeWebRequest request) {
		return attribute(request, "bestMatchingHandler") instanceof HandlerMethod handler
				&& DeferredResult.class.isAssignableFrom(handler.getMethod().getReturnType());
	}

	static @Nullable Object patternOf(NativeWebRequest request) {
		return attribute(request, "bestMatchingPattern");
	}

	private static @Nullable Object attribute(NativeWebRequest request, String name) {
		return request.getAttribute(ATTRIBUTE + name, RequestAttributes.SCOPE_REQUEST);
	}

}
