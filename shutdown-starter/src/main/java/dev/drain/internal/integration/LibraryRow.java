package dev.drain.internal.integration;

import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import org.springframework.util.ClassUtils;

import dev.drain.DrainTurn;

/**
 * A row of the {@link LibraryTable}: when the beans of one class are stopped, and how to
 * tell that their work is done.
 */
final class LibraryRow {

	final String className;

	final DrainTurn turn;

	final Map<String, Object> defaults = new HashMap<>();

	boolean stopsAtTheSignal;

	int defaultPhase = Integer.MIN_VALUE;

	@Nullable Preparation preparation;

	@Nullable String stop;

	@Nullable String state;

	@Nullable String busyValue;

	@Nullable String frame;

	private LibraryRow(String className, DrainTurn turn) {
		this.className = className;
		this.turn = turn;
	}

	// For a job runner whose jobs come from outside, and can go to another instance
	static LibraryRow atTheSignal(String className) {
		LibraryRow row = afterTheRequests(className);
		row.stopsAtTheSignal = true;
		return row;
	}

	// For a listener container, which stops just before the port closes
	static LibraryRow withTheIntake(String className) {
		return new LibraryRow(className, DrainTurn.WITH_INTAKE);
	}

	// For what Spring stops after the web server, so that a request may depend on it
	static LibraryRow afterTheRequests(String className) {
		return new LibraryRow(className, DrainTurn.WITH_GROUP);
	}

	// For what requests and tasks call, and that itself calls the application's beans
	static LibraryRow afterTheWorkers(String className) {
		return new LibraryRow(className, DrainTurn.KEPT_RUNNING);
	}

	// For what requests and tasks call. It stops ahead of the pools and clients.
	static LibraryRow amongTheStores(String className) {
		return new LibraryRow(className, DrainTurn.AT_STOP);
	}

	// Runs ahead of the stop or, for afterTheWorkers, once the requests are done
	LibraryRow preparedBy(Preparation preparation) {
		this.preparation = preparation;
		return this;
	}

	// A MemberPath to call in place of Lifecycle.stop(). Destroy callbacks still run.
	LibraryRow stopBy(String path) {
		this.stop = path;
		return this;
	}

	// A bean whose phase the user has set below this one stops in that phase
	LibraryRow defaultPhase(int phase) {
		this.defaultPhase = phase;
		return this;
	}

	// Each result of the MemberPath that prints as the value counts as work in progress
	LibraryRow busyWhile(String path, String value) {
		this.state = path;
		this.busyValue = value;
		return this;
	}

	// A class and a method of it. After the stop, the threads inside it are awaited.
	LibraryRow handlesIn(String frame) {
		this.frame = frame;
		return this;
	}

	// Applies if the class is present and the user has not set the property
	LibraryRow defaultProperty(String name, String value) {
		this.defaults.put(name, value);
		return this;
	}

	/**
	 * Look up every member that this row names.
	 * @throws LinkageError if one is missing
	 */
	List<Member> membersIn(Class<?> type) {
		List<Member> members = new ArrayList<>();
		Stream.of(this.stop, this.state)
			.filter(Objects::nonNull)
			.forEach((path) -> members.addAll(MemberPath.of(type, path).members()));
		if (this.preparation != null) {
			this.preparation.members()
				.forEach((member) -> members.add(MemberPath.require(member.find(), member.toString())));
		}
		if (this.frame != null) {
			String owner = ClassUtils.getPackageName(this.frame);
			Method method = ClassUtils.isPresent(owner, type.getClassLoader())
					? Stream.of(ClassUtils.resolveClassName(owner, type.getClassLoader()).getDeclaredMethods())
						.filter((declared) -> (owner + "." + declared.getName()).equals(this.frame))
						.findFirst()
						.orElse(null)
					: null;
			members.add(MemberPath.require(method, this.frame));
		}
		return members;
	}

}
