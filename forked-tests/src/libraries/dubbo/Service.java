package dev.drain.boot3;

public interface Service {

	String call(String id, long millis);

}
