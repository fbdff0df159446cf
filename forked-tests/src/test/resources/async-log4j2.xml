<Configuration>
	<Appenders>
		<Console name="console">
			<PatternLayout pattern="async %message%n"/>
		</Console>
		<Async name="async">
			<AppenderRef ref="console"/>
		</Async>
	</Appenders>
	<Loggers>
		<Root level="info">
			<AppenderRef ref="async"/>
		</Root>
	</Loggers>
</Configuration>
