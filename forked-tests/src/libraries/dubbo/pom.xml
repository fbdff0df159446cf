<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
		xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
	<modelVersion>4.0.0</modelVersion>

	<parent>
		<groupId>dev.drain</groupId>
		<artifactId>libraries</artifactId>
		<version>0</version>
	</parent>

	<artifactId>dubbo</artifactId>

	<properties>
		<library>3.3.7</library>
	</properties>

	<dependencies>
		<dependency>
			<groupId>org.springframework.boot</groupId>
			<artifactId>spring-boot-starter-web</artifactId>
		</dependency>
		<dependency>
			<groupId>org.apache.dubbo</groupId>
			<artifactId>dubbo-spring-boot-starter</artifactId>
			<version>${library}</version>
		</dependency>
	</dependencies>

	<profiles>
		<profile>
			<id>oldest</id>
			<properties>
				<library>3.3.6</library>
			</properties>
		</profile>
	</profiles>
</project>
