package dev.drain.internal.library.dubbo;

import dev.drain.internal.adapter.Frame;
import dev.drain.internal.adapter.Library;
import dev.drain.internal.adapter.NamedClass;
import dev.drain.internal.adapter.ReflectedMember;

/**
 * What the starter expects of Dubbo.
 */
final class DubboLibrary extends Library {

	static final NamedClass SERVICE = new NamedClass("org.apache.dubbo.config.spring.ServiceBean");

	static final NamedClass MODULE = new NamedClass("org.apache.dubbo.rpc.model.ModuleModel");

	static final Frame HANDLER = new Frame("org.apache.dubbo.rpc.proxy.AbstractProxyInvoker", "invoke");

	static final ReflectedMember UNEXPORT = new ReflectedMember("void unexport()",
			"org.apache.dubbo.config.ServiceConfig");

	static final ReflectedMember DESTROY = new ReflectedMember("void destroy()",
			"org.apache.dubbo.rpc.model.ScopeModel");

	static final ReflectedMember APPLICATION = new ReflectedMember("ApplicationModel getApplicationModel()",
			"org.apache.dubbo.config.AbstractConfig");

	static final ReflectedMember FRAMEWORK = new ReflectedMember("FrameworkModel getFrameworkModel()",
			"org.apache.dubbo.rpc.model.ApplicationModel");

	static final ReflectedMember WAIT = new ReflectedMember("int getServerShutdownTimeout(ScopeModel)",
			"org.apache.dubbo.common.config.ConfigurationUtils");

	static final ReflectedMember SET_DEADLINE = new ReflectedMember("void setExpectedShutdownTime(long)",
			"org.apache.dubbo.common.config.ConfigurationUtils");

	static final ReflectedMember SERVERS = new ReflectedMember("List getGracefulShutdowns(FrameworkModel)",
			"org.apache.dubbo.rpc.GracefulShutdown");

	static final ReflectedMember READ_ONLY = new ReflectedMember("void readonly()",
			"org.apache.dubbo.rpc.GracefulShutdown");

	static final ReflectedMember EXPORTERS = new ReflectedMember("Map exporters",
			"org.apache.dubbo.config.ServiceConfig");

	static final ReflectedMember INVOKER = new ReflectedMember("Invoker getInvoker()", "org.apache.dubbo.rpc.Exporter");

	static final ReflectedMember URL = new ReflectedMember("URL getUrl()", "org.apache.dubbo.common.Node");

	static final ReflectedMember PROTOCOL = new ReflectedMember("String getProtocol()", "org.apache.dubbo.common.URL");

	DubboLibrary() {
		super("Dubbo", SERVICE, MODULE);
		isIn("org.apache.dubbo");
		isTestedWith("dubbo", "3.3", "3.3");
	}

}
