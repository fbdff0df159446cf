package dev.drain.autoconfigure;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.ClassUtils;
import org.springframework.util.function.SingletonSupplier;

import dev.drain.internal.adapter.Library;
import dev.drain.internal.engine.Findings;
import dev.drain.internal.engine.Internals;
import dev.drain.internal.engine.Members;
import dev.drain.internal.engine.Observer;
import dev.drain.internal.observe.LastPublication;
import dev.drain.internal.observe.PushgatewayInternals;
import dev.drain.internal.pending.ReactorInternals;
import dev.drain.internal.web.WebServers;

/**
 * Checks what the core of the starter reaches by name. A version that does not fit gives
 * a warning after start-up and, if any work depends on it, exit code 143.
 */
final class InternalsCheck implements Observer {

	private final ConfigurableApplicationContext context;

	private final Members members;

	private final Findings findings;

	/**
	 * The errors, by the name that {@code drain.ignore} takes for each.
	 */
	private final Supplier<Map<String, LinkageError>> mismatches = SingletonSupplier.of(this::check);

	InternalsCheck(ConfigurableApplicationContext context, Members members, Findings findings) {
		this.context = context;
		this.members = members;
		this.findings = findings;
	}

	Map<String, LinkageError> warn() {
		return this.mismatches.get();
	}

	@Override
	public void began(String cause, Duration untilDeadline) {
		warn().forEach((name, error) -> this.members.couldNotCount(name, error));
	}

	private Map<String, LinkageError> check() {
		Map<String, LinkageError> mismatches = new LinkedHashMap<>();
		check(new Internals()).ifPresent((error) -> mismatches.put("drainSpringAdapter", error));
		WebServers.internalsOf(this.context)
			.flatMap(this::check)
			.ifPresent((error) -> mismatches.put("drainWebServerAdapter", error));
		if (ClassUtils.isPresent("reactor.core.publisher.Mono", getClass().getClassLoader())) {
			check(new ReactorInternals()).ifPresent((error) -> mismatches.put("reactorSubscriptions", error));
		}
		if (this.context.containsLocalBean(LastPublication.PUSHGATEWAY)) {
			// No work depends on it
			check(new PushgatewayInternals());
		}
		return mismatches;
	}

	private Optional<LinkageError> check(Library library) {
		Optional<LinkageError> mismatch = library.findMismatch();
		mismatch.ifPresent(this.findings::unsupportedVersion);
		return mismatch;
	}

}
