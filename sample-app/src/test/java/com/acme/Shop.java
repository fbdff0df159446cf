package com.acme;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;

import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.ContextClosedEvent;

/**
 * An application without auto-configuration, for a JVM of its own. The system property
 * {@code scenario} says what it does once it has started.
 */
public class Shop {

	public static void main(String[] args) throws InterruptedException {
		ConfigurableApplicationContext context = SpringApplication.run(Shop.class, args);
		Thread main = Thread.currentThread();
		switch (System.getProperty("scenario")) {
			case "blocking main" -> {
				System.out.println("Ready");
				new CountDownLatch(1).await();
			}
			case "hook that hangs" -> Runtime.getRuntime().addShutdownHook(new Thread(Shop::upload, "upload"));
			case "hook that throws" -> Runtime.getRuntime().addShutdownHook(new Thread(Shop::flush, "flush"));
			case "mail" -> {
				CompletableFuture<Object> closing = new CompletableFuture<>();
				context.addApplicationListener((event) -> {
					if (event instanceof ContextClosedEvent) {
						closing.complete(event);
					}
				});
				new Thread(() -> send(closing), "mail").start();
			}
			default -> System.out.println("Idle");
		}
		new Thread(() -> announceEndOf(main)).start();
	}

	private static void announceEndOf(Thread main) {
		try {
			main.join();
			System.out.println("Ready");
		}
		catch (InterruptedException ex) {
			throw new IllegalStateException(ex);
		}
	}

	private static void upload() {
		new CompletableFuture<>().join();
	}

	private static void flush() {
		throw new IllegalStateException("disk full");
	}

	private static void send(CompletableFuture<?> closing) {
		closing.join();
		try {
			Thread.sleep(300);
			System.out.println("Mail sent");
		}
		catch (InterruptedException ex) {
			System.out.println("Mail lost");
		}
	}

}
