package dev.drain.testing;

import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * One run of an application, on plain Spring Boot or with the starter, and its
 * {@link Ledger}.
 */
public final class Trial {

	private final ForkedApp app;

	private final String name;

	private final Map<String, CompletableFuture<Boolean>> answers = new LinkedHashMap<>();

	private final Set<String> givenBack = new TreeSet<>();

	Trial(ForkedApp app, String name) {
		this.app = app;
		this.name = name;
	}

	public static String uniqueName() {
		return "trial" + Long.toHexString(UUID.randomUUID().getLeastSignificantBits());
	}

	public ForkedApp app() {
		return this.app;
	}

	/**
	 * Return the application's property {@code trial}, for a topic or a queue.
	 * @return a name that no other run has
	 */
	public String name() {
		return this.name;
	}

	/**
	 * Send a request, which is finished once it has had a 200 and its whole body.
	 * @param path the path, which is its name in the ledger
	 * @return this trial
	 */
	public Trial request(String path) {
		return expect(path, Http.get(this.app.port(), path).thenApply((response) -> response.statusCode() == 200));
	}

	/**
	 * Accept work whose end only the test can see.
	 * @param id its name in the ledger
	 * @param finished whether it has finished, known by the exit at the latest
	 * @return this trial
	 */
	public Trial expect(String id, CompletableFuture<Boolean> finished) {
		this.answers.put(id, finished.exceptionally((ex) -> false));
		return this;
	}

	/**
	 * Note work that is still with its source after the exit, for the next instance.
	 * @param ids its names in the ledger
	 */
	public void givenBack(Collection<String> ids) {
		this.givenBack.addAll(ids);
	}

	public Trial sigtermAt(String event) throws InterruptedException {
		this.app.awaitEvent(event).sigterm().awaitExit();
		return this;
	}

	public Trial assertExit(int code) throws InterruptedException {
		this.app.assertExit(code);
		return this;
	}

	public Trial assertFasterThan(Duration duration) {
		assertThat(this.app.signalToExit()).as(this.app::output).isLessThan(duration);
		return this;
	}

	public Set<String> finished() {
		return entries(Ledger.FINISHED, CompletableFuture::join);
	}

	/**
	 * Return which of some work is neither finished nor given back.
	 */
	Set<String> lostOf(Set<String> work) {
		Set<String> lost = new TreeSet<>(work);
		lost.removeAll(finished());
		lost.removeAll(this.givenBack);
		return lost;
	}

	Set<String> accepted() {
		return entries(Ledger.ACCEPTED, (answer) -> true);
	}

	private Set<String> entries(String prefix, Predicate<CompletableFuture<Boolean>> counts) {
		Stream<String> written = this.app.eventsStartingWith(prefix).stream();
		Stream<String> seen = this.answers.keySet().stream().filter((id) -> counts.test(this.answers.get(id)));
		return Stream.concat(written, seen).collect(Collectors.toCollection(TreeSet::new));
	}

}
