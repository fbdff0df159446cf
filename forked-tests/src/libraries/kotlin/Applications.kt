package dev.drain.projects

import dev.drain.testing.Ledger
import jakarta.annotation.PreDestroy
import kotlinx.coroutines.CoroutineName
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.Job
import kotlinx.coroutines.SupervisorJob
import kotlinx.coroutines.cancel
import kotlinx.coroutines.delay
import kotlinx.coroutines.isActive
import kotlinx.coroutines.launch
import kotlinx.coroutines.withContext
import org.springframework.beans.factory.annotation.Qualifier
import org.springframework.context.annotation.Bean

private fun CoroutineScope.order(id: String, millis: Long) {
	Ledger.accept(id)
	launch {
		delay(millis)
		withContext(Dispatchers.IO) { Ledger.finish(id) }
	}
}

private fun CoroutineScope.follow() = launch(CoroutineName("prices")) {
	while (isActive) {
		withContext(Dispatchers.IO) { delay(100) }
	}
}

class Scopes {

	@Bean
	fun applicationScope() = CoroutineScope(SupervisorJob())

}

class Receipts : CoroutineScope by CoroutineScope(Dispatchers.Default)

class Orders(@Qualifier("applicationScope") applicationScope: CoroutineScope, receipts: Receipts) {

	private val scope = CoroutineScope(SupervisorJob())

	private val lazyScope by lazy { CoroutineScope(SupervisorJob()) }

	private val unfinished = object : CoroutineScope {
		override val coroutineContext get() = TODO()
	}

	init {
		scope.follow()
		Ledger.onArrival {
			applicationScope.order("bean", 1_000)
			scope.order("field", 1_400)
			CoroutineScope(SupervisorJob(scope.coroutineContext[Job])).order("nested", 1_800)
			receipts.order("delegate", 2_200)
			lazyScope.order("lazy", 2_800)
		}
	}

	@PreDestroy
	fun close() = scope.cancel()

}

class Follower {

	private val scope = CoroutineScope(SupervisorJob())

	init {
		Ledger.onArrival { scope.follow() }
	}

}
