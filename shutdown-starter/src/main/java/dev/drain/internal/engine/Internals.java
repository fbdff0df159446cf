package dev.drain.internal.engine;

import dev.drain.internal.adapter.Frame;
import dev.drain.internal.adapter.Library;
import dev.drain.internal.adapter.NamedClass;
import dev.drain.internal.adapter.ReflectedMember;

/**
 * What the core of the starter expects of Spring and Spring Boot, beyond their public
 * API.
 */
public final class Internals extends Library {

	public static final ReflectedMember DISPOSABLE_BEANS = new ReflectedMember("Map disposableBeans",
			"org.springframework.beans.factory.support.DefaultSingletonBeanRegistry");

	public static final ReflectedMember CLOSING_THREAD = new ReflectedMember("Thread startupShutdownThread",
			"org.springframework.context.support.AbstractApplicationContext");

	public static final ReflectedMember PHASE_TIMEOUT = new ReflectedMember("long timeoutPerShutdownPhase",
			"org.springframework.context.support.DefaultLifecycleProcessor");

	public static final ReflectedMember CANCELS_ON_CLOSE = new ReflectedMember("boolean cancelRemainingTasksOnClose",
			"org.springframework.core.task.SimpleAsyncTaskExecutor")
		.optional();

	public static final ReflectedMember TERMINATION_TIMEOUT = new ReflectedMember("long taskTerminationTimeout",
			"org.springframework.core.task.SimpleAsyncTaskExecutor");

	public static final ReflectedMember VIRTUAL_THREADS = new ReflectedMember(
			"VirtualThreadDelegate virtualThreadDelegate", "org.springframework.core.task.SimpleAsyncTaskExecutor");

	public static final ReflectedMember AWAIT_TERMINATION = new ReflectedMember("long awaitTerminationMillis",
			"org.springframework.scheduling.concurrent.ExecutorConfigurationSupport");

	public static final ReflectedMember ACCEPTS_AFTER_CLOSE = new ReflectedMember(
			"boolean acceptTasksAfterContextClose",
			"org.springframework.scheduling.concurrent.ExecutorConfigurationSupport");

	public static final ReflectedMember WAITS_FOR_TASKS = new ReflectedMember(
			"boolean waitForTasksToCompleteOnShutdown",
			"org.springframework.scheduling.concurrent.ExecutorConfigurationSupport");

	public static final ReflectedMember TRIGGER_POOL = new ReflectedMember("ScheduledExecutorService triggerExecutor",
			"org.springframework.scheduling.concurrent.SimpleAsyncTaskScheduler");

	public static final ReflectedMember FIXED_DELAY_POOL = new ReflectedMember(
			"ScheduledExecutorService fixedDelayExecutor",
			"org.springframework.scheduling.concurrent.SimpleAsyncTaskScheduler");

	public static final ReflectedMember DECORATED_TASK = new ReflectedMember("RunnableScheduledFuture future",
			"org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler$DelegatingRunnableScheduledFuture");

	public static final ReflectedMember NEXT_FIRING = new ReflectedMember("ScheduledFuture currentFuture",
			"org.springframework.scheduling.concurrent.ReschedulingRunnable");

	public static final ReflectedMember TASK_FUTURE = new ReflectedMember("ScheduledFuture future",
			"org.springframework.scheduling.config.ScheduledTask");

	public static final ReflectedMember REACTIVE_RUNS = new ReflectedMember("Map reactiveSubscriptions",
			"org.springframework.scheduling.annotation.ScheduledAnnotationBeanPostProcessor");

	public static final ReflectedMember SCHEDULED_TASKS = new ReflectedMember("Map scheduledTasks",
			"org.springframework.scheduling.annotation.ScheduledAnnotationBeanPostProcessor");

	public static final ReflectedMember WEB_SERVER = new ReflectedMember("WebServer getWebServer()",
			"org.springframework.boot.web.server.context.WebServerApplicationContext",
			"org.springframework.boot.web.context.WebServerApplicationContext")
		.onlyWith("org.springframework.boot.web.server.WebServer");

	public static final Frame ASYNC_CALL = Frame.anyIn("org.springframework.aop.interceptor.AsyncExecutionInterceptor");

	public static final Frame TRIGGER_RUN = new Frame("org.springframework.scheduling.concurrent.ReschedulingRunnable",
			"run");

	public static final Frame TRIGGER_SCHEDULE = new Frame(
			"org.springframework.scheduling.concurrent.ReschedulingRunnable", "schedule");

	public static final Frame SCHEDULED_METHOD = new Frame(
			"org.springframework.scheduling.support.ScheduledMethodRunnable", "run");

	public static final Frame PERIODIC_RUN = new Frame("java.util.concurrent.FutureTask", "runAndReset");

	/**
	 * Spring logs a reactive destroy method's failure here, on the publisher's thread,
	 * once it has let the closing thread go on.
	 */
	public static final Frame REACTIVE_DESTROY_FAILURE = new Frame(
			"org.springframework.beans.factory.support.DisposableBeanAdapter$DestroyMethodSubscriber", "onError")
		.onlyWith("org.reactivestreams.Publisher");

	public static final NamedClass SHUTDOWN_HOOK = new NamedClass(
			"org.springframework.boot.SpringApplicationShutdownHook");

	public static final Frame EMITTER = Frame
		.anyIn("org.springframework.web.servlet.mvc.method.annotation.ResponseBodyEmitter")
		.onlyWith("org.springframework.web.servlet.DispatcherServlet");

	public static final Frame WEB_SOCKET_SESSION = Frame
		.anyIn("org.springframework.web.socket.adapter.AbstractWebSocketSession")
		.onlyWith("org.springframework.web.socket.WebSocketSession");

	public Internals() {
		super("Spring");
	}

}
