package dev.drain.autoconfigure;

import java.lang.reflect.Method;
import java.util.List;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import org.springframework.aot.hint.ExecutableMode;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.aot.hint.TypeHint;
import org.springframework.aot.hint.TypeReference;
import org.springframework.boot.context.properties.bind.BindableRuntimeHintsRegistrar;

import dev.drain.internal.workers.BatchAdapter;

/**
 * Every member that the starter reaches by reflection. A test holds this list against the
 * libraries, so an upgrade that moves one is noticed.
 */
final class DrainRuntimeHints implements RuntimeHintsRegistrar {

	/**
	 * A type, and its fields and methods; the latter with brackets.
	 */
	static final List<String> MEMBERS = """
			org.springframework.beans.factory.support.DefaultSingletonBeanRegistry disposableBeans
			org.springframework.context.support.DefaultLifecycleProcessor timeoutPerShutdownPhase
			org.springframework.core.task.SimpleAsyncTaskExecutor cancelRemainingTasksOnClose taskTerminationTimeout virtualThreadDelegate
			org.springframework.core.task.support.TaskExecutorAdapter concurrentExecutor taskDecorator
			org.springframework.scheduling.concurrent.ConcurrentTaskExecutor adaptedExecutor
			org.springframework.scheduling.concurrent.ExecutorConfigurationSupport executor awaitTerminationMillis acceptTasksAfterContextClose waitForTasksToCompleteOnShutdown
			org.springframework.scheduling.concurrent.SimpleAsyncTaskScheduler triggerExecutor fixedDelayExecutor
			org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor taskDecorator
			org.springframework.scheduling.annotation.ScheduledAnnotationBeanPostProcessor reactiveSubscriptions scheduledTasks
			org.springframework.security.concurrent.DelegatingSecurityContextExecutor delegate
			io.micrometer.core.instrument.internal.TimedExecutorService delegate
			io.micrometer.core.instrument.internal.TimedScheduledExecutorService delegate
			org.springframework.amqp.rabbit.listener.AbstractMessageListenerContainer adviceChain shutdownTimeout
			org.springframework.amqp.rabbit.listener.SimpleMessageListenerContainer consumers
			org.springframework.amqp.rabbit.listener.BlockingQueueConsumer thread
			org.springframework.kafka.listener.AbstractMessageListenerContainer consumerFactory recordInterceptor
			org.springframework.kafka.listener.adapter.MessagingMessageListenerAdapter errorHandler handlerMethod
			org.springframework.kafka.listener.adapter.HandlerAdapter invokerHandlerMethod
			org.springframework.kafka.listener.ContainerProperties isAwaitAsyncResultsOnStop()
			org.springframework.kafka.listener.KafkaMessageListenerContainer listenerConsumer
			org.springframework.kafka.listener.KafkaMessageListenerContainer$ListenerConsumer consumerThread offsetsInThisBatch
			org.springframework.batch.core.job.AbstractJob getJobRepository() isRestartable()
			org.springframework.batch.core.step.tasklet.TaskletStep getTasklet()
			org.springframework.batch.core.job.JobExecution getStepExecutions()
			org.springframework.batch.core.step.StepExecution getCommitCount() getStepName() setTerminateOnly()
			org.springframework.grpc.server.lifecycle.GrpcServerLifecycle shutdownGracePeriod
			org.quartz.impl.StdScheduler sched
			org.quartz.core.QuartzScheduler resources schedThread
			org.quartz.simpl.SimpleThreadPool busyWorkers nextRunnableLock
			org.springframework.scheduling.quartz.SchedulerFactoryBean waitForJobsToCompleteOnShutdown
			org.springframework.boot.web.server.servlet.context.ServletWebServerApplicationContext getWebServer()
			org.springframework.boot.web.server.reactive.context.ReactiveWebServerApplicationContext getWebServer()
			org.springframework.boot.tomcat.TomcatWebServer getTomcat()
			org.springframework.boot.jetty.JettyWebServer getServer()
			org.springframework.http.client.ReactorResourceFactory shutdownQuietPeriod
			org.springframework.web.reactive.socket.adapter.AbstractWebSocketSession getDelegate()
			org.apache.catalina.connector.RequestFacade getProtocol()
			org.apache.coyote.AbstractProtocol getEndpoint()
			org.apache.coyote.RequestGroupInfo processors
			org.apache.coyote.http2.Http2UpgradeHandler activeRemoteStreamCount
			org.apache.tomcat.util.net.SocketWrapperBase lock keepAliveLeft
			org.apache.tomcat.util.net.NioEndpoint$NioSocketWrapper getLastWrite()
			org.apache.tomcat.websocket.WsSession wsRemoteEndpoint userProperties isClosed()
			org.apache.tomcat.websocket.WsRemoteEndpointImplBase close()
			org.apache.tomcat.websocket.server.WsRemoteEndpointImplServer socketWrapper
			org.eclipse.jetty.io.WriteFlusher isFailed()
			org.eclipse.jetty.http2.HTTP2Connection getSession()
			org.eclipse.jetty.http2.HTTP2Session getStreams()
			org.eclipse.jetty.websocket.common.WebSocketSession getCoreSession()
			org.eclipse.jetty.websocket.core.WebSocketCoreSession abort() getConnection()
			org.eclipse.jetty.websocket.core.WebSocketConnection getBytesOut()
			"""
		.lines()
		.toList();

	/**
	 * Where Spring Boot 3.5 and Spring Batch 5 have some of those.
	 */
	private static final List<String> OLDER_MEMBERS = """
			org.springframework.boot.web.servlet.context.ServletWebServerApplicationContext getWebServer()
			org.springframework.boot.web.reactive.context.ReactiveWebServerApplicationContext getWebServer()
			org.springframework.boot.web.embedded.tomcat.TomcatWebServer getTomcat()
			org.springframework.boot.web.embedded.jetty.JettyWebServer getServer()
			org.springframework.batch.core.JobExecution getStepExecutions()
			org.springframework.batch.core.StepExecution getCommitCount() getStepName() setTerminateOnly()
			""".lines().toList();

	@Override
	public void registerHints(RuntimeHints hints, @Nullable ClassLoader classLoader) {
		BindableRuntimeHintsRegistrar.forTypes(DrainProperties.class).registerHints(hints);
		for (String line : Stream.concat(MEMBERS.stream(), OLDER_MEMBERS.stream()).toList()) {
			List<String> words = List.of(line.split(" "));
			for (String member : words.subList(1, words.size())) {
				hints.reflection().registerTypeIfPresent(classLoader, words.get(0), (type) -> register(type, member));
			}
		}
		Method register = BatchAdapter.registrationMethod();
		if (register != null) {
			hints.reflection().registerMethod(register, ExecutableMode.INVOKE);
			hints.proxies().registerJdkProxy(register.getParameterTypes());
			Stream.of("SimpleJob", "flow.FlowJob")
				.forEach((job) -> hints.reflection()
					.registerType(TypeReference.of("org.springframework.batch.core.job." + job), (type) -> type
						.withMethod("getStep", TypeReference.listOf(String.class), ExecutableMode.INVOKE)));
		}
	}

	private static void register(TypeHint.Builder type, String member) {
		if (member.endsWith("()")) {
			type.withMethod(member.replace("()", ""), List.of(), ExecutableMode.INVOKE);
		}
		else {
			type.withField(member);
		}
	}

}
