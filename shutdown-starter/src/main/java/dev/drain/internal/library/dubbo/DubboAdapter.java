package dev.drain.internal.library.dubbo;

import org.jspecify.annotations.Nullable;

import dev.drain.DrainAdapter;
import dev.drain.Drainable;
import dev.drain.internal.adapter.AdapterSupport;
import dev.drain.internal.adapter.LibraryDrainable;
import dev.drain.internal.adapter.LibraryDrainable.Moment;

/**
 * Dubbo's services, which are withdrawn as the port closes, and its module, whose
 * references stay open for requests and tasks.
 */
final class DubboAdapter implements DrainAdapter {

	private final AdapterSupport support;

	DubboAdapter(AdapterSupport support) {
		this.support = support;
	}

	@Override
	public @Nullable Drainable adapt(String name, Object bean) {
		if (DubboLibrary.SERVICE.isInstance(bean)) {
			return new DubboService(name, bean, this.support);
		}
		return !DubboLibrary.MODULE.isInstance(bean) ? null
				: new LibraryDrainable(name, bean, Moment.AMONG_THE_STORES, null, this.support) {

					@Override
					protected void stop() {
						DubboLibrary.DESTROY.call(this.bean);
					}

				};
	}

}
