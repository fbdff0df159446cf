<?xml version="1.0" encoding="UTF-8"?>
<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:flowable="http://flowable.org/bpmn"
		targetNamespace="dev.drain">
	<process id="job" isExecutable="true">
		<startEvent id="start"/>
		<sequenceFlow id="toWork" sourceRef="start" targetRef="work"/>
		<serviceTask id="work" flowable:async="true"
				flowable:expression="${processJobs.run(execution.processInstanceBusinessKey)}"/>
		<sequenceFlow id="toEnd" sourceRef="work" targetRef="end"/>
		<endEvent id="end"/>
	</process>
	<process id="timer" isExecutable="true">
		<startEvent id="begin"/>
		<sequenceFlow id="toPause" sourceRef="begin" targetRef="pause"/>
		<intermediateCatchEvent id="pause">
			<timerEventDefinition>
				<timeDuration>PT1S</timeDuration>
			</timerEventDefinition>
		</intermediateCatchEvent>
		<sequenceFlow id="toDone" sourceRef="pause" targetRef="done"/>
		<endEvent id="done"/>
	</process>
</definitions>
