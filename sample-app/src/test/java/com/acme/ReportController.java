package com.acme;

import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
public class ReportController {

	private final Export export;

	public ReportController(Export export) {
		this.export = export;
	}

	@GetMapping("/report")
	void report() {
		this.export.run();
	}

}
