package dev.drain.web;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Runs a test on each {@link Server} with each {@link Transport}.
 */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedTest
@CsvSource({ "TOMCAT, CLEAR", "TOMCAT, TLS", "JETTY, CLEAR", "JETTY, TLS", "NETTY, CLEAR", "NETTY, TLS" })
@interface OnEveryServer {

}
