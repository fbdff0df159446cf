package dev.drain.internal.observe;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

import dev.drain.DrainSnapshot;
import dev.drain.internal.engine.Awaited;
import dev.drain.internal.engine.Failure;
import dev.drain.internal.engine.Observer;
import dev.drain.internal.engine.Outcome;
import dev.drain.internal.engine.Summary;

/**
 * Keeps the file that {@code kubectl describe} shows up to date, so that a SIGKILL leaves
 * there what was awaited. Exception messages stay out, since more people can read a pod's
 * status than its log.
 */
public final class TerminationLog implements Observer {

	private static final int MAX_BYTES = 4096;

	private static final Log logger = LogFactory.getLog(TerminationLog.class);

	private final Path path;

	private String summary = "";

	private String progress = "";

	private final List<Failure> failures = new ArrayList<>();

	private boolean warned;

	public TerminationLog(Path path) {
		this.path = path;
	}

	@Override
	public synchronized void began(String cause, Duration untilDeadline) {
		this.progress = Sentences.beginning(cause, untilDeadline) + "\n";
		write();
	}

	@Override
	public synchronized void stillWaiting(DrainSnapshot.Stage stage, Duration elapsed, List<Awaited> awaited) {
		this.progress = Sentences.waiting(stage, elapsed, awaited) + "\n";
		write();
	}

	@Override
	public synchronized void failed(Failure failure) {
		if (this.failures.size() < Failure.SHOWN) {
			this.failures.add(failure);
			write();
		}
	}

	@Override
	public synchronized void ended(Summary summary) {
		this.summary = Sentences.of(summary) + "\n";
		this.progress = "";
		this.failures.clear();
		this.failures.addAll(summary.failures());
		write();
	}

	@Override
	public synchronized void dryRunEnded(String summary, Map<String, Object> fields, Outcome outcome) {
		this.summary = summary + "\n";
		write();
	}

	// In place, since the file is mounted into the container
	private void write() {
		StringBuilder text = new StringBuilder(this.summary).append(this.progress);
		for (Failure failure : this.failures) {
			if (failure instanceof Failure.Abandoned abandoned) {
				text.append(Sentences.of(abandoned)).append('\n');
			}
		}
		// The encoder stops at the last whole character that fits
		ByteBuffer bytes = ByteBuffer.allocate(MAX_BYTES);
		StandardCharsets.UTF_8.newEncoder().encode(CharBuffer.wrap(text), bytes, true);
		try {
			Files.write(this.path, Arrays.copyOf(bytes.array(), bytes.position()));
		}
		catch (IOException ex) {
			if (!this.warned) {
				this.warned = true;
				logger.warn("Could not write drain.termination-log: " + ex);
			}
		}
	}

}
