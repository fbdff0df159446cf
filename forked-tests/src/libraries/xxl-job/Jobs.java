package dev.drain.projects;

import com.xxl.job.core.context.XxlJobHelper;
import com.xxl.job.core.executor.impl.XxlJobSpringExecutor;
import com.xxl.job.core.handler.annotation.XxlJob;

import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;

import dev.drain.testing.Ledger;

import static dev.drain.testing.Fixtures.event;

/**
 * An executor with one job, which goes on into the stop for as many milliseconds as its
 * parameter says.
 */
class Jobs {

	@Bean
	XxlJobSpringExecutor xxlJobExecutor(Environment environment) {
		XxlJobSpringExecutor executor = new XxlJobSpringExecutor();
		executor.setAppname("orders");
		executor.setAdminAddresses(environment.getProperty("admin"));
		executor.setIp("127.0.0.1");
		executor.setPort(environment.getProperty("executor-port", Integer.class));
		executor.setLogPath(environment.getProperty("logs"));
		return executor;
	}

	@XxlJob("export")
	public void export() {
		event("running");
		Ledger.workIntoTheStop(Long.parseLong(XxlJobHelper.getJobParam()));
	}

}
