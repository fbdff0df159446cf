<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
		xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
	<modelVersion>4.0.0</modelVersion>

	<parent>
		<groupId>dev.drain</groupId>
		<artifactId>libraries</artifactId>
		<version>0</version>
	</parent>

	<artifactId>nacos</artifactId>

	<properties>
		<library>2025.1.0.0</library>
		<boot>4.0.10</boot>
	</properties>

	<dependencies>
		<dependency>
			<groupId>org.springframework.boot</groupId>
			<artifactId>spring-boot-starter-web</artifactId>
		</dependency>
		<dependency>
			<groupId>com.alibaba.cloud</groupId>
			<artifactId>spring-cloud-starter-alibaba-nacos-discovery</artifactId>
			<version>${library}</version>
		</dependency>
	</dependencies>

	<profiles>
		<profile>
			<id>oldest</id>
			<properties>
				<library>2025.0.0.0</library>
				<boot>3.5.16</boot>
			</properties>
		</profile>
	</profiles>
</project>
