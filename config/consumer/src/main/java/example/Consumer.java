package example;

import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

import dev.drain.Drain;

@SpringBootApplication
public class Consumer {

	public static void main(String[] args) {
		var context = SpringApplication.run(Consumer.class, args);
		Drain drain = context.getBean(Drain.class);
		Thread main = Thread.currentThread();
		context.getBean("applicationTaskExecutor", Executor.class).execute(() -> {
			while (main.isAlive()) {
				LockSupport.parkNanos(1_000_000);
			}
			System.out.println("task started");
			while (!drain.isDraining()) {
				LockSupport.parkNanos(1_000_000);
			}
			System.out.println("task finished");
		});
	}

}
