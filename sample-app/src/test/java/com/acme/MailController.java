package com.acme;

import org.springframework.core.task.TaskExecutor;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
class MailController {

	private final TaskExecutor executor;

	MailController(TaskExecutor executor) {
		this.executor = executor;
	}

	@PostMapping("/mails")
	String accept() {
		this.executor.execute(this::send);
		return "Accepted\n";
	}

	private void send() {
		try {
			Thread.sleep(8_000);
			System.out.println("Mail sent");
		}
		catch (InterruptedException ex) {
			System.out.println("Mail lost");
		}
	}

}
