package dev.drain.internal.integration;

import java.lang.reflect.Member;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.util.ClassUtils;

import dev.drain.DrainAdapter;

import static dev.drain.internal.integration.LibraryRow.afterTheRequests;
import static dev.drain.internal.integration.LibraryRow.afterTheWorkers;
import static dev.drain.internal.integration.LibraryRow.amongTheStores;
import static dev.drain.internal.integration.LibraryRow.atTheSignal;
import static dev.drain.internal.integration.LibraryRow.withTheIntake;

/**
 * The libraries that only need to be stopped at the right moment. {@link LibraryRow}
 * explains the columns.
 */
public final class LibraryTable {

	private static final String PUB_SUB = "com.google.cloud.spring.pubsub.integration.inbound.PubSubInboundChannelAdapter";

	static final String ROCKET_MQ = "org.apache.rocketmq.spring.support.DefaultRocketMQListenerContainer";

	private static final List<LibraryRow> ROWS = List.of(
			// Its stop does not wait for the subscriber, which sends the last acks
			afterTheRequests(PUB_SUB).defaultPhase(Integer.MAX_VALUE / 2)
				.preparedBy(new PubSubPreparation())
				.busyWhile("subscriber.state()", "STOPPING")
				.handlesIn(PUB_SUB + ".consumeMessage"),

			afterTheRequests("com.google.cloud.pubsub.v1.Subscriber").preparedBy(new PubSubPreparation())
				.stopBy("stopAsync()")
				.busyWhile("state()", "STOPPING"),

			withTheIntake(ROCKET_MQ).defaultPhase(Integer.MAX_VALUE)
				.preparedBy(new RocketMqPreparation())
				.handlesIn(ROCKET_MQ + ".handleMessage"),

			// unexport() leaves the connections open for the answers
			withTheIntake("org.apache.dubbo.config.spring.ServiceBean").preparedBy(new DubboPreparation())
				.stopBy("unexport()")
				.handlesIn("org.apache.dubbo.rpc.proxy.AbstractProxyInvoker.invoke"),

			// Dubbo would otherwise close its references on the closed event
			amongTheStores("org.apache.dubbo.rpc.model.ModuleModel").stopBy("destroy()")
				.defaultProperty("dubbo.module.keepRunningOnSpringClosed", "true"),

			afterTheWorkers("org.axonframework.spring.config.SpringAxonConfiguration").preparedBy(new AxonPreparation())
				.handlesIn("org.axonframework.eventhandling.AbstractEventProcessor.processInUnitOfWork"),

			// destroy() would also interrupt the jobs
			atTheSignal("com.xxl.job.core.executor.XxlJobExecutor").stopBy("stopEmbedServer()")
				.busyWhile("jobThreadRepository.isRunningOrHasQueue()", "true")
				.handlesIn("com.xxl.job.core.handler.impl.MethodJobHandler.execute"),

			// shutdown() would also unlock the running jobs, which then fail to commit
			afterTheRequests("org.flowable.job.service.impl.asyncexecutor.DefaultAsyncJobExecutor")
				.preparedBy(new FlowablePreparation())
				.stopBy("stopRunnables()")
				.handlesIn(FlowablePreparation.JOB),

			afterTheRequests("org.operaton.bpm.engine.impl.jobexecutor.JobExecutor").stopBy("shutdown()")
				.handlesIn("org.operaton.bpm.engine.impl.jobexecutor.ExecuteJobsRunnable.run"),

			afterTheRequests("org.camunda.bpm.engine.impl.jobexecutor.JobExecutor").stopBy("shutdown()")
				.handlesIn("org.camunda.bpm.engine.impl.jobexecutor.ExecuteJobsRunnable.run"));

	private final List<LibraryRow> present;

	private final @Nullable ClassLoader classLoader;

	public LibraryTable(@Nullable ClassLoader classLoader) {
		this(ROWS, classLoader);
	}

	LibraryTable(List<LibraryRow> rows, @Nullable ClassLoader classLoader) {
		this.present = rows.stream().filter((row) -> ClassUtils.isPresent(row.className, classLoader)).toList();
		this.classLoader = classLoader;
	}

	public DrainAdapter adapter(AdapterSupport support) {
		return (name, bean) -> {
			Object target = Objects.requireNonNullElse(AopProxyUtils.getSingletonTarget(bean), bean);
			for (LibraryRow row : this.present) {
				if (typeOf(row).isInstance(target)) {
					// Fails at start-up if the library has renamed any of them
					row.membersIn(typeOf(row));
					return new LibraryDrainable(name, target, row, support);
				}
			}
			return null;
		};
	}

	public void addDefaultsTo(ConfigurableEnvironment environment) {
		this.present.forEach((row) -> row.defaults.forEach((name, value) -> {
			// The binder knows every way in which the user may have spelled it
			if (!Binder.get(environment)
				.bind(ConfigurationPropertyName.adapt(name, '.'), Bindable.of(String.class))
				.isBound()) {
				environment.getPropertySources().addLast(new MapPropertySource("drain:" + name, Map.of(name, value)));
			}
		}));
	}

	public Stream<Member> reflectedMembers() {
		return this.present.stream().flatMap((row) -> {
			try {
				return row.membersIn(typeOf(row)).stream();
			}
			catch (LinkageError ex) {
				// The application reports it as it starts
				return Stream.empty();
			}
		});
	}

	private Class<?> typeOf(LibraryRow row) {
		return ClassUtils.resolveClassName(row.className, this.classLoader);
	}

}
