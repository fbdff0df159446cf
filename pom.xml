<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
		xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
	<modelVersion>4.0.0</modelVersion>

	<parent>
		<groupId>org.springframework.boot</groupId>
		<artifactId>spring-boot-starter-parent</artifactId>
		<version>4.2.0</version>
		<relativePath/>
	</parent>

	<groupId>dev.drain</groupId>
	<artifactId>shutdown-parent</artifactId>
	<version>0.1.0-SNAPSHOT</version>
	<packaging>pom</packaging>
	<name>Drain</name>
	<description>Graceful shutdown for Spring Boot</description>

	<modules>
		<module>shutdown-starter</module>
		<module>forked-tests</module>
		<module>sample-app</module>
	</modules>

	<properties>
		<java.version>17</java.version>
		<project.build.outputTimestamp>2026-12-30T00:00:00Z</project.build.outputTimestamp>
		<!-- The newest of each that runs on Java 17 -->
		<checkstyle.version>12.3.1</checkstyle.version>
		<error-prone.version>2.42.0</error-prone.version>
		<jqwik.version>1.9.3</jqwik.version>

		<jmh.version>1.37</jmh.version>
		<nullaway.version>0.14.4</nullaway.version>
		<spring-javaformat.version>0.0.48</spring-javaformat.version>
		<!-- Libraries that the starter adapts, and that Spring Boot does not manage -->
		<camel.version>4.22.3</camel.version>
		<db-scheduler.version>16.7.1</db-scheduler.version>
		<jobrunr.version>8.7.0</jobrunr.version>
		<spring-cloud.version>5.1.0</spring-cloud.version>
		<spring-cloud-aws.version>4.1.0</spring-cloud-aws.version>
		<temporal.version>1.31.0</temporal.version>
	</properties>

	<build>
		<pluginManagement>
			<plugins>
				<plugin>
					<groupId>io.spring.javaformat</groupId>
					<artifactId>spring-javaformat-maven-plugin</artifactId>
					<version>${spring-javaformat.version}</version>
				</plugin>
				<plugin>
					<artifactId>maven-failsafe-plugin</artifactId>
					<configuration>
						<!-- Failsafe 3.6 no longer reads that flag -->
						<skipTests>${skipTests}</skipTests>
					</configuration>
				</plugin>
			</plugins>
		</pluginManagement>
	</build>

	<profiles>
		<!-- Formatter and Checkstyle on all code; Error Prone with NullAway on the source -->
		<profile>
			<id>lint</id>
			<properties>
				<!-- Under release, the warning about sun.misc.Signal cannot be switched off -->
				<maven.compiler.release/>
				<maven.compiler.source>${java.version}</maven.compiler.source>
				<maven.compiler.target>${java.version}</maven.compiler.target>
				<lint.failOnWarning>true</lint.failOnWarning>
			</properties>
			<build>
				<plugins>
					<plugin>
						<groupId>io.spring.javaformat</groupId>
						<artifactId>spring-javaformat-maven-plugin</artifactId>
						<executions>
							<execution>
								<phase>validate</phase>
								<goals>
									<goal>validate</goal>
								</goals>
							</execution>
						</executions>
					</plugin>
					<plugin>
						<artifactId>maven-checkstyle-plugin</artifactId>
						<version>3.6.0</version>
						<dependencies>
							<dependency>
								<groupId>com.puppycrawl.tools</groupId>
								<artifactId>checkstyle</artifactId>
								<version>${checkstyle.version}</version>
							</dependency>
						</dependencies>
						<configuration>
							<configLocation>${maven.multiModuleProjectDirectory}/config/checkstyle.xml</configLocation>
							<includeTestSourceDirectory>true</includeTestSourceDirectory>
							<excludeGeneratedSources>true</excludeGeneratedSources>
						</configuration>
						<executions>
							<execution>
								<phase>validate</phase>
								<goals>
									<goal>check</goal>
								</goals>
							</execution>
						</executions>
					</plugin>
					<plugin>
						<artifactId>maven-compiler-plugin</artifactId>
						<executions>
							<execution>
								<id>default-compile</id>
								<configuration>
									<fork>true</fork>
									<failOnWarning>${lint.failOnWarning}</failOnWarning>
									<compilerArgs combine.children="append">
										<arg>-Xlint:all,-processing,-serial,-classfile,-try,-options</arg>
										<arg>-XDignore.symbol.file</arg>
										<arg>-XDcompilePolicy=simple</arg>
										<arg>--should-stop=ifError=FLOW</arg>
										<arg>-Xplugin:ErrorProne -Xep:NullAway:ERROR -XepOpt:NullAway:OnlyNullMarked=true -XepOpt:NullAway:CustomContractAnnotations=org.springframework.lang.Contract -Xep:RequireExplicitNullMarking:ERROR</arg>
										<arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.api=ALL-UNNAMED</arg>
										<arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.file=ALL-UNNAMED</arg>
										<arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.main=ALL-UNNAMED</arg>
										<arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.model=ALL-UNNAMED</arg>
										<arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.parser=ALL-UNNAMED</arg>
										<arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.processing=ALL-UNNAMED</arg>
										<arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.tree=ALL-UNNAMED</arg>
										<arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.util=ALL-UNNAMED</arg>
										<arg>-J--add-opens=jdk.compiler/com.sun.tools.javac.code=ALL-UNNAMED</arg>
										<arg>-J--add-opens=jdk.compiler/com.sun.tools.javac.comp=ALL-UNNAMED</arg>
									</compilerArgs>
									<annotationProcessorPaths combine.children="append">
										<path>
											<groupId>com.google.errorprone</groupId>
											<artifactId>error_prone_core</artifactId>
											<version>${error-prone.version}</version>
										</path>
										<path>
											<groupId>com.uber.nullaway</groupId>
											<artifactId>nullaway</artifactId>
											<version>${nullaway.version}</version>
										</path>
									</annotationProcessorPaths>
								</configuration>
							</execution>
						</executions>
					</plugin>
				</plugins>
			</build>
		</profile>
	</profiles>
</project>
