package dev.drain.internal.observe;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

import dev.drain.internal.engine.Failure;
import dev.drain.internal.engine.Observer;
import dev.drain.internal.engine.Summary;

/**
 * Writes the summary to the file that {@code kubectl describe} shows. Exception messages
 * stay out, since more people can read a pod's status than its log.
 */
public final class TerminationLog implements Observer {

	private static final int MAX_BYTES = 4096;

	private static final Log logger = LogFactory.getLog(TerminationLog.class);

	private final Path path;

	public TerminationLog(Path path) {
		this.path = path;
	}

	@Override
	public void ended(Summary summary) {
		StringBuilder text = new StringBuilder(Sentences.of(summary)).append('\n');
		for (Failure failure : summary.failures()) {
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
			logger.warn("Could not write drain.termination-log: " + ex);
		}
	}

}
