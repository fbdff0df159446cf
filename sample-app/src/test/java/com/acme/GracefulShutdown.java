package com.acme;

import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.context.annotation.Configuration;

import dev.drain.autoconfigure.DrainAutoConfiguration;

@Configuration
@ImportAutoConfiguration(DrainAutoConfiguration.class)
public class GracefulShutdown {

}
