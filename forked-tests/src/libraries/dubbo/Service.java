package dev.drain.projects;

public interface Service {

	String call(String id, long millis);

}
