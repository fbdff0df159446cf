package dev.drain.autoconfigure;

import dev.drain.internal.adapter.AdapterSupport;
import dev.drain.internal.web.EmbeddedServer;
import dev.drain.internal.web.Requests;

/**
 * What the starter has in one context, for a drain or for a dry run.
 */
interface ContextRuntime {

	SharedRuntime shared();

	AdapterSupport adapterSupport();

	/**
	 * Return the requests of the application's own server.
	 */
	Requests track(EmbeddedServer server);

}
