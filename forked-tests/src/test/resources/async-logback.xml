<configuration>
	<appender name="console" class="ch.qos.logback.core.ConsoleAppender">
		<encoder>
			<pattern>async %message%n</pattern>
		</encoder>
	</appender>
	<appender name="async" class="ch.qos.logback.classic.AsyncAppender">
		<appender-ref ref="console"/>
	</appender>
	<root level="INFO">
		<appender-ref ref="async"/>
	</root>
</configuration>
