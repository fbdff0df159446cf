package dev.drain.projects;

import com.google.api.gax.core.CredentialsProvider;
import com.google.api.gax.core.NoCredentialsProvider;
import com.google.cloud.spring.core.GcpProjectIdProvider;

import org.springframework.context.annotation.Bean;

/**
 * A Google Cloud project that needs no credentials.
 */
class Project {

	@Bean
	CredentialsProvider credentials() {
		return NoCredentialsProvider.create();
	}

	@Bean
	GcpProjectIdProvider projectId() {
		return () -> "shop";
	}

}
