<configuration>
	<shutdownHook>
		<delay>${hook.delay:-0}</delay>
	</shutdownHook>
	<appender name="console" class="ch.qos.logback.core.ConsoleAppender">
		<encoder>
			<pattern>logged %message%n</pattern>
		</encoder>
	</appender>
	<root level="INFO">
		<appender-ref ref="console"/>
	</root>
</configuration>
