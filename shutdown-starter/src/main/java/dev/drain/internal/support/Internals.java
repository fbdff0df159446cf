package dev.drain.internal.support;

import java.util.ArrayList;
import java.util.List;

import org.jspecify.annotations.Nullable;

/**
 * The members that the core and the adapters reach by reflection, because they are
 * private or their classes have moved between versions. One that is not as declared here
 * gives {@code null}, and what it serves is reported as not watched.
 */
@SuppressWarnings("ImmutableEnumChecker")
public enum Internals {

	DISPOSABLE_BEANS("the order of destroy callbacks", "Map disposableBeans",
			"org.springframework.beans.factory.support.DefaultSingletonBeanRegistry"),

	CLOSING_THREAD("interrupts by Spring Boot's hook", "Thread startupShutdownThread",
			"org.springframework.context.support.AbstractApplicationContext"),

	PHASE_TIMEOUT("an own lifecycle processor's timeout", "long timeoutPerShutdownPhase",
			"org.springframework.context.support.DefaultLifecycleProcessor"),

	CANCELS_ON_CLOSE(null, "boolean cancelRemainingTasksOnClose",
			"org.springframework.core.task.SimpleAsyncTaskExecutor"),

	TERMINATION_TIMEOUT("executors' configured waits", "long taskTerminationTimeout",
			"org.springframework.core.task.SimpleAsyncTaskExecutor"),

	VIRTUAL_THREADS("tasks on virtual threads", "VirtualThreadDelegate virtualThreadDelegate",
			"org.springframework.core.task.SimpleAsyncTaskExecutor"),

	AWAIT_TERMINATION("executors' configured waits", "long awaitTerminationMillis",
			"org.springframework.scheduling.concurrent.ExecutorConfigurationSupport"),

	ACCEPTS_AFTER_CLOSE("executors' configured waits", "boolean acceptTasksAfterContextClose",
			"org.springframework.scheduling.concurrent.ExecutorConfigurationSupport"),

	WAITS_FOR_TASKS("executors' configured waits", "boolean waitForTasksToCompleteOnShutdown",
			"org.springframework.scheduling.concurrent.ExecutorConfigurationSupport"),

	TRIGGER_POOL("scheduled tasks", "ScheduledExecutorService triggerExecutor",
			"org.springframework.scheduling.concurrent.SimpleAsyncTaskScheduler"),

	FIXED_DELAY_POOL("scheduled tasks", "ScheduledExecutorService fixedDelayExecutor",
			"org.springframework.scheduling.concurrent.SimpleAsyncTaskScheduler"),

	DECORATED_TASK(null, "RunnableScheduledFuture future",
			"org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler$DelegatingRunnableScheduledFuture"),

	NEXT_FIRING("triggers", "ScheduledFuture currentFuture",
			"org.springframework.scheduling.concurrent.ReschedulingRunnable"),

	TASK_FUTURE("triggers", "ScheduledFuture future", "org.springframework.scheduling.config.ScheduledTask"),

	REACTIVE_RUNS("reactive scheduled methods", "Map reactiveSubscriptions",
			"org.springframework.scheduling.annotation.ScheduledAnnotationBeanPostProcessor"),

	SCHEDULED_TASKS("reactive scheduled methods", "Map scheduledTasks",
			"org.springframework.scheduling.annotation.ScheduledAnnotationBeanPostProcessor"),

	RABBIT_ADVICE("RabbitMQ listeners", "Advice[] adviceChain",
			"org.springframework.amqp.rabbit.listener.AbstractMessageListenerContainer"),

	RABBIT_TIMEOUT("RabbitMQ listeners", "long shutdownTimeout",
			"org.springframework.amqp.rabbit.listener.AbstractMessageListenerContainer"),

	RABBIT_CONSUMERS("RabbitMQ listeners", "Set consumers",
			"org.springframework.amqp.rabbit.listener.SimpleMessageListenerContainer"),

	RABBIT_THREAD("RabbitMQ listeners", "Thread thread",
			"org.springframework.amqp.rabbit.listener.BlockingQueueConsumer"),

	KAFKA_CONSUMER_FACTORY("Kafka listeners", "ConsumerFactory consumerFactory",
			"org.springframework.kafka.listener.AbstractMessageListenerContainer"),

	KAFKA_INTERCEPTOR("Kafka listeners", "RecordInterceptor recordInterceptor",
			"org.springframework.kafka.listener.AbstractMessageListenerContainer"),

	KAFKA_ERROR_HANDLER("Kafka listeners", "KafkaListenerErrorHandler errorHandler",
			"org.springframework.kafka.listener.adapter.MessagingMessageListenerAdapter"),

	KAFKA_HANDLER("Kafka listeners", "HandlerAdapter handlerMethod",
			"org.springframework.kafka.listener.adapter.MessagingMessageListenerAdapter"),

	KAFKA_METHOD("Kafka listeners", "HandlerMethod invokerHandlerMethod",
			"org.springframework.kafka.listener.adapter.HandlerAdapter"),

	KAFKA_AWAITS_FUTURES(null, "boolean isAwaitAsyncResultsOnStop()",
			"org.springframework.kafka.listener.ContainerProperties"),

	KAFKA_LOOP("Kafka listeners", "ListenerConsumer listenerConsumer",
			"org.springframework.kafka.listener.KafkaMessageListenerContainer"),

	KAFKA_THREAD("Kafka listeners", "Thread consumerThread",
			"org.springframework.kafka.listener.KafkaMessageListenerContainer$ListenerConsumer"),

	KAFKA_OFFSETS("Kafka listeners", "Map offsetsInThisBatch",
			"org.springframework.kafka.listener.KafkaMessageListenerContainer$ListenerConsumer"),

	STREAMS_THREADS("Kafka Streams' records", "List threads", "org.apache.kafka.streams.KafkaStreams"),

	STREAMS_CLOSE_TIMEOUT("Kafka Streams' close timeout", "Duration closeTimeout",
			"org.springframework.kafka.config.StreamsBuilderFactoryBean"),

	JMS_CONSUMERS("JMS listeners", "Set scheduledInvokers",
			"org.springframework.jms.listener.DefaultMessageListenerContainer"),

	JMS_THREAD("JMS listeners", "Thread currentReceiveThread",
			"org.springframework.jms.listener.DefaultMessageListenerContainer$AsyncMessageListenerInvoker"),

	SQS_SOURCES("SQS listeners", "Collection messageSources",
			"io.awspring.cloud.sqs.listener.AbstractPipelineMessageListenerContainer"),

	SQS_PERMITS("SQS listeners", "BackPressureHandler backPressureHandler",
			"io.awspring.cloud.sqs.listener.source.AbstractPollingMessageSource"),

	STREAM_CUSTOMIZER("Spring Cloud Stream's bindings", "ListenerContainerCustomizer getContainerCustomizer()",
			"org.springframework.cloud.stream.binder.AbstractMessageChannelBinder"),

	POLLER_ADVICE("Spring Integration's pollers", "List adviceChain",
			"org.springframework.integration.endpoint.AbstractPollingEndpoint"),

	AMQP_ADAPTER_CONTAINER("Spring Integration's AMQP endpoints", "Lifecycle messageListenerContainer",
			"org.springframework.integration.amqp.inbound.AmqpInboundChannelAdapter"),

	AMQP_GATEWAY_CONTAINER("Spring Integration's AMQP endpoints", "Lifecycle messageListenerContainer",
			"org.springframework.integration.amqp.inbound.AmqpInboundGateway"),

	AMQP_CHANNEL_CONTAINER("Spring Integration's AMQP endpoints", "Lifecycle container",
			"org.springframework.integration.amqp.channel.AbstractSubscribableAmqpChannel"),

	KAFKA_ADAPTER_CONTAINER("Spring Integration's Kafka endpoints", "Lifecycle messageListenerContainer",
			"org.springframework.integration.kafka.inbound.KafkaMessageDrivenChannelAdapter"),

	KAFKA_GATEWAY_CONTAINER("Spring Integration's Kafka endpoints", "Lifecycle messageListenerContainer",
			"org.springframework.integration.kafka.inbound.KafkaInboundGateway"),

	JMS_ADAPTER_CONTAINER("Spring Integration's JMS endpoints", "Lifecycle listenerContainer",
			"org.springframework.integration.jms.inbound.JmsMessageDrivenEndpoint",
			"org.springframework.integration.jms.JmsMessageDrivenEndpoint"),

	JMS_GATEWAY_ADAPTER("Spring Integration's JMS endpoints", "JmsMessageDrivenEndpoint endpoint",
			"org.springframework.integration.jms.inbound.JmsInboundGateway",
			"org.springframework.integration.jms.JmsInboundGateway"),

	CHANNEL_QUEUE("Spring Integration's queue channels", "Queue queue",
			"org.springframework.integration.channel.QueueChannel"),

	BATCH_REPOSITORY("Spring Batch checkpoints", "JobRepository getJobRepository()",
			"org.springframework.batch.core.job.AbstractJob"),

	BATCH_RESTARTABLE("Spring Batch checkpoints", "boolean isRestartable()",
			"org.springframework.batch.core.job.AbstractJob"),

	BATCH_STEPS("Spring Batch checkpoints", "Collection getStepExecutions()",
			"org.springframework.batch.core.job.JobExecution", "org.springframework.batch.core.JobExecution"),

	BATCH_CONTEXT("Spring Batch checkpoints", "ExecutionContext getExecutionContext()",
			"org.springframework.batch.core.step.StepExecution", "org.springframework.batch.core.StepExecution"),

	BATCH_ENTRIES("Spring Batch checkpoints", "Set entrySet()",
			"org.springframework.batch.infrastructure.item.ExecutionContext",
			"org.springframework.batch.item.ExecutionContext"),

	BATCH_TERMINATE("Spring Batch checkpoints", "void setTerminateOnly()",
			"org.springframework.batch.core.step.StepExecution", "org.springframework.batch.core.StepExecution"),

	GRPC_GRACE("gRPC's grace period", "Duration shutdownGracePeriod",
			"org.springframework.grpc.server.lifecycle.GrpcServerLifecycle",
			"net.devh.boot.grpc.server.serverfactory.GrpcServerLifecycle"),

	GRPC_WATCHERS("gRPC health watches", "Map watchers", "io.grpc.protobuf.services.HealthServiceImpl"),

	GRPC_WATCH_LOCK("gRPC health watches", "Object watchLock", "io.grpc.protobuf.services.HealthServiceImpl"),

	GRPC_COMPLETE("gRPC health watches", "void onCompleted()", "io.grpc.stub.StreamObserver"),

	SUBSCRIBER_DONE("reactive event listeners", "boolean done", "reactor.core.publisher.StrictSubscriber"),

	FUTURE_SUBSCRIPTION("chains whose futures have timed out", "AtomicReference ref",
			"reactor.core.publisher.MonoToCompletableFuture"),

	H2_HOOK("H2's shutdown hook", "Thread INSTANCE", "org.h2.engine.OnExitDatabaseCloser"),

	NACOS_WAIT(null, "Integer gracefulShutdownWaitTime", "com.alibaba.cloud.nacos.NacosDiscoveryProperties"),

	QUARTZ_CORE("Quartz jobs", "QuartzScheduler sched", "org.quartz.impl.StdScheduler"),

	QUARTZ_RESOURCES("Quartz jobs", "QuartzSchedulerResources resources", "org.quartz.core.QuartzScheduler"),

	QUARTZ_THREAD("Quartz jobs", "Thread schedThread", "org.quartz.core.QuartzScheduler"),

	QUARTZ_WORKERS("Quartz jobs", "List busyWorkers", "org.quartz.simpl.SimpleThreadPool"),

	QUARTZ_LOCK("Quartz jobs", "Object nextRunnableLock", "org.quartz.simpl.SimpleThreadPool"),

	QUARTZ_WAITS("Quartz jobs", "boolean waitForJobsToCompleteOnShutdown",
			"org.springframework.scheduling.quartz.SchedulerFactoryBean"),

	REDIS_OWNS_EXECUTOR("Redis topic listeners", "boolean manageExecutor",
			"org.springframework.data.redis.listener.RedisMessageListenerContainer"),

	REDIS_EXECUTOR("Redis topic listeners", "Executor taskExecutor",
			"org.springframework.data.redis.listener.RedisMessageListenerContainer"),

	REDIS_SUBSCRIPTIONS("Redis stream listeners", "List subscriptions",
			"org.springframework.data.redis.stream.DefaultStreamMessageListenerContainer"),

	REDIS_LOCK("Redis stream listeners", "Object lifecycleMonitor",
			"org.springframework.data.redis.stream.DefaultStreamMessageListenerContainer"),

	JOBRUNR_FETCH("JobRunr jobs", "OnboardNewWorkTask onboardNewWorkTask", "org.jobrunr.server.JobSteward"),

	JOBRUNR_FETCH_LOCK("JobRunr jobs", "ReentrantLock reentrantLock",
			"org.jobrunr.server.tasks.steward.OnboardNewWorkTask"),

	DB_SCHEDULER_EXECUTOR("db-scheduler jobs", "Executor executor", "com.github.kagkarlsson.scheduler.Scheduler"),

	DB_SCHEDULER_LIMIT("db-scheduler jobs", "Duration shutdownMaxWait", "com.github.kagkarlsson.scheduler.Scheduler"),

	DB_SCHEDULER_POOL("db-scheduler jobs", "ExecutorService executorService",
			"com.github.kagkarlsson.scheduler.Executor"),

	TEMPORAL_WORKERS("Temporal activities", "Map workers", "io.temporal.worker.WorkerFactory"),

	TEMPORAL_SYNC_WORKER("Temporal activities", "SyncActivityWorker activityWorker", "io.temporal.worker.Worker"),

	TEMPORAL_ACTIVITY_WORKER("Temporal activities", "ActivityWorker worker",
			"io.temporal.internal.worker.SyncActivityWorker"),

	TEMPORAL_SLOTS("Temporal activities", "TrackingSlotSupplier slotSupplier",
			"io.temporal.internal.worker.ActivityWorker"),

	TEMPORAL_USED_SLOTS("Temporal activities", "Map usedSlots", "io.temporal.internal.worker.TrackingSlotSupplier"),

	PUSHGATEWAY_OPERATION("the last push to a Pushgateway", "ShutdownOperation shutdownOperation",
			"org.springframework.boot.micrometer.metrics.export.prometheus.PrometheusPushGatewayManager",
			"org.springframework.boot.actuate.metrics.export.prometheus.PrometheusPushGatewayManager"),

	PUSHGATEWAY_POST("the last push to a Pushgateway", "void post()",
			"org.springframework.boot.micrometer.metrics.export.prometheus.PrometheusPushGatewayManager",
			"org.springframework.boot.actuate.metrics.export.prometheus.PrometheusPushGatewayManager"),

	WEB_SERVER("idle connections", "WebServer getWebServer()",
			"org.springframework.boot.web.server.context.WebServerApplicationContext",
			"org.springframework.boot.web.context.WebServerApplicationContext"),

	QUIET_PERIOD("Netty's quiet period", "Duration shutdownQuietPeriod",
			"org.springframework.http.client.ReactorResourceFactory"),

	SESSION_DELEGATE("WebSockets", "Object getDelegate()",
			"org.springframework.web.reactive.socket.adapter.AbstractWebSocketSession"),

	TOMCAT("idle connections", "Tomcat getTomcat()", "org.springframework.boot.tomcat.TomcatWebServer",
			"org.springframework.boot.web.embedded.tomcat.TomcatWebServer"),

	TOMCAT_PROTOCOL("idle connections", "String getProtocol()", "org.apache.catalina.connector.RequestFacade"),

	TOMCAT_ENDPOINT("idle connections", "AbstractEndpoint getEndpoint()", "org.apache.coyote.AbstractProtocol"),

	TOMCAT_PROCESSORS("idle connections", "Collection processors", "org.apache.coyote.RequestGroupInfo"),

	TOMCAT_STREAMS("HTTP/2 streams", "AtomicInteger activeRemoteStreamCount",
			"org.apache.coyote.http2.Http2UpgradeHandler"),

	TOMCAT_LOCK("idle connections", "Lock lock", "org.apache.tomcat.util.net.SocketWrapperBase"),

	TOMCAT_KEEP_ALIVE("idle connections", "int keepAliveLeft", "org.apache.tomcat.util.net.SocketWrapperBase"),

	TOMCAT_LAST_WRITE("WebSockets", "long getLastWrite()", "org.apache.tomcat.util.net.NioEndpoint$NioSocketWrapper"),

	TOMCAT_WRITE_LOCK("blocked writes", "Object writeLock", "org.apache.tomcat.util.net.NioEndpoint$NioSocketWrapper"),

	TOMCAT_WRITE_OPERATION("blocked writes", "OperationState writeOperation",
			"org.apache.tomcat.util.net.SocketWrapperBase"),

	TOMCAT_WS_REMOTE("WebSockets", "WsRemoteEndpointImplBase wsRemoteEndpoint",
			"org.apache.tomcat.websocket.WsSession"),

	TOMCAT_WS_PROPERTIES("WebSockets", "Map userProperties", "org.apache.tomcat.websocket.WsSession"),

	TOMCAT_WS_CLOSED("WebSockets", "boolean isClosed()", "org.apache.tomcat.websocket.WsSession"),

	TOMCAT_WS_CLOSE("WebSockets", "void close()", "org.apache.tomcat.websocket.WsRemoteEndpointImplBase"),

	TOMCAT_WS_SOCKET("WebSockets", "SocketWrapperBase socketWrapper",
			"org.apache.tomcat.websocket.server.WsRemoteEndpointImplServer"),

	JETTY("idle connections", "Server getServer()", "org.springframework.boot.jetty.JettyWebServer",
			"org.springframework.boot.web.embedded.jetty.JettyWebServer"),

	JETTY_WRITE_FAILED("idle connections", "boolean isFailed()", "org.eclipse.jetty.io.WriteFlusher"),

	JETTY_SESSION("HTTP/2 streams", "HTTP2Session getSession()", "org.eclipse.jetty.http2.HTTP2Connection"),

	JETTY_STREAMS("HTTP/2 streams", "Collection getStreams()", "org.eclipse.jetty.http2.HTTP2Session"),

	JETTY_WS_CORE("WebSockets", "CoreSession getCoreSession()", "org.eclipse.jetty.websocket.common.WebSocketSession"),

	JETTY_WS_ABORT("WebSockets", "void abort()", "org.eclipse.jetty.websocket.core.WebSocketCoreSession"),

	JETTY_WS_CONNECTION("WebSockets", "WebSocketConnection getConnection()",
			"org.eclipse.jetty.websocket.core.WebSocketCoreSession"),

	JETTY_WS_BYTES("WebSockets", "long getBytesOut()", "org.eclipse.jetty.websocket.core.WebSocketConnection");

	private final @Nullable String serves;

	private final ReflectedMember member;

	/**
	 * Declare a member.
	 * @param serves what is not watched without it, or {@code null} if older versions of
	 * the library lack it together with its feature
	 * @param declaration the simple name of its type, and its own name
	 * @param classNames the class that declares it, under each name that it has had
	 */
	Internals(@Nullable String serves, String declaration, String... classNames) {
		this.serves = serves;
		this.member = new ReflectedMember(declaration, classNames);
	}

	/**
	 * Read the field, or call the method.
	 * @param <T> the type of the result
	 * @param target the object
	 * @param type the type of the result
	 * @return the result, or {@code null} if the object has no such member
	 */
	public <T> @Nullable T of(@Nullable Object target, Class<T> type) {
		Object value = this.member.get(target);
		return type.isInstance(value) ? type.cast(value) : null;
	}

	public @Nullable Object of(@Nullable Object target) {
		return this.member.get(target);
	}

	/**
	 * Read a member that is never {@code null}, and that an adapter cannot do without.
	 * @param <T> the type of the result
	 * @param target the object
	 * @param type the type of the result
	 * @return the result
	 * @throws LinkageError if the object has no such member, as for a public one
	 */
	public <T> T require(Object target, Class<T> type) {
		return this.member.require(target, type);
	}

	/**
	 * Check a member without which an adapter cannot see work.
	 * @throws LinkageError if its class is present, and the member is not as declared
	 */
	public void requireUnchanged() {
		if (this.member.hasChanged()) {
			throw new NoSuchFieldError(this.member.toString());
		}
	}

	public boolean isTrueOf(Object target) {
		return Boolean.TRUE.equals(of(target));
	}

	public ReflectedMember member() {
		return this.member;
	}

	/**
	 * Check the members of the libraries that are present.
	 * @return what is not watched, and for lack of which member
	 */
	public static List<String> notWatched() {
		List<String> notWatched = new ArrayList<>();
		for (Internals internal : values()) {
			if (internal.serves != null && internal.member.hasChanged()) {
				notWatched.add(internal.serves + " (no " + internal.member + ")");
			}
		}
		return notWatched;
	}

}
