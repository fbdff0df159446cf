package dev.drain.internal.integration;

import java.util.List;
import java.util.Map;
import java.util.Objects;

import dev.drain.internal.support.ReflectedMember;

/**
 * Does what Dubbo's shutdown hook does at the signal on plain Spring Boot, since hooks
 * now start later: tells the clients to prefer other instances, and starts the one clock
 * that all of Dubbo's waits share. Both affect the whole JVM.
 * <p>
 * It also keeps the service exported within the JVM, since a call, a request or a task in
 * progress may use it.
 */
final class DubboPreparation implements Preparation {

	private static final ReflectedMember APPLICATION = new ReflectedMember("ApplicationModel getApplicationModel()",
			"org.apache.dubbo.config.AbstractConfig");

	private static final ReflectedMember FRAMEWORK = new ReflectedMember("FrameworkModel getFrameworkModel()",
			"org.apache.dubbo.rpc.model.ApplicationModel");

	private static final ReflectedMember WAIT = new ReflectedMember("int getServerShutdownTimeout(ScopeModel)",
			"org.apache.dubbo.common.config.ConfigurationUtils");

	private static final ReflectedMember SET_DEADLINE = new ReflectedMember("void setExpectedShutdownTime(long)",
			"org.apache.dubbo.common.config.ConfigurationUtils");

	private static final ReflectedMember SERVERS = new ReflectedMember("List getGracefulShutdowns(FrameworkModel)",
			"org.apache.dubbo.rpc.GracefulShutdown");

	private static final ReflectedMember READ_ONLY = new ReflectedMember("void readonly()",
			"org.apache.dubbo.rpc.GracefulShutdown");

	private static final ReflectedMember EXPORTERS = new ReflectedMember("Map exporters",
			"org.apache.dubbo.config.ServiceConfig");

	private static final ReflectedMember INVOKER = new ReflectedMember("Invoker getInvoker()",
			"org.apache.dubbo.rpc.Exporter");

	private static final ReflectedMember URL = new ReflectedMember("URL getUrl()", "org.apache.dubbo.common.Node");

	private static final ReflectedMember PROTOCOL = new ReflectedMember("String getProtocol()",
			"org.apache.dubbo.common.URL");

	@Override
	public List<ReflectedMember> members() {
		return List.of(APPLICATION, FRAMEWORK, WAIT, SET_DEADLINE, SERVERS, READ_ONLY, EXPORTERS, INVOKER, URL,
				PROTOCOL);
	}

	@Override
	public void run(Object service, AdapterSupport support) {
		if (!support.isProcessEnding()) {
			return;
		}
		Object application = APPLICATION.require(service, Object.class);
		int wait = (Integer) Objects.requireNonNull(WAIT.call(null, application));
		SET_DEADLINE.call(null, System.currentTimeMillis() + wait);
		if (SERVERS.call(null, FRAMEWORK.require(application, Object.class)) instanceof List<?> servers) {
			servers.forEach(READ_ONLY::call);
		}
		// unexport() ends only the exporters that are listed here
		for (Object exporters : EXPORTERS.require(service, Map.class).values()) {
			((List<?>) exporters)
				.removeIf((exporter) -> "injvm".equals(PROTOCOL.call(URL.call(INVOKER.call(exporter)))));
		}
	}

}
