package dev.drain.internal.library.sqs;

import dev.drain.internal.adapter.Frame;
import dev.drain.internal.adapter.Library;
import dev.drain.internal.adapter.NamedClass;
import dev.drain.internal.adapter.ReflectedMember;

/**
 * What the starter expects of SQS.
 */
final class SqsLibrary extends Library {

	static final NamedClass REGISTRY = new NamedClass(
			"io.awspring.cloud.sqs.listener.MessageListenerContainerRegistry");

	static final NamedClass CONTAINER = new NamedClass("io.awspring.cloud.sqs.listener.MessageListenerContainer");

	static final ReflectedMember SOURCES = new ReflectedMember("Collection messageSources",
			"io.awspring.cloud.sqs.listener.AbstractPipelineMessageListenerContainer");

	static final ReflectedMember PERMITS = new ReflectedMember("BackPressureHandler backPressureHandler",
			"io.awspring.cloud.sqs.listener.source.AbstractPollingMessageSource")
		.intercepted();

	static final Frame LISTENER = new Frame(
			"io.awspring.cloud.sqs.listener.adapter.AbstractMethodInvokingListenerAdapter", "invokeHandler");

	SqsLibrary() {
		super("SQS", REGISTRY, CONTAINER);
		isIn("io.awspring.cloud.sqs");
		isTestedWith("spring-cloud-aws-sqs", "3.4", "4.1");
	}

}
