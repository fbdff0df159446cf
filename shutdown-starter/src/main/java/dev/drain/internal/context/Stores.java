package dev.drain.internal.context;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.ClassUtils;

import dev.drain.DrainGroup;
import dev.drain.DrainTurn;
import dev.drain.internal.engine.Member;

/**
 * Finds the stores among an application's beans.
 */
public final class Stores {

	/**
	 * In the order in which they close, and by name since each is optional. What awaits
	 * replies comes first, and then the brokers, because what confirms their last
	 * messages may still write to a database.
	 */
	private static final List<String> TYPES = List.of("org.springframework.kafka.requestreply.ReplyingKafkaOperations",
			"org.springframework.amqp.rabbit.AsyncRabbitTemplate", "org.springframework.kafka.core.ProducerFactory",
			"org.springframework.amqp.rabbit.connection.ConnectionFactory", "jakarta.jms.ConnectionFactory",
			"software.amazon.awssdk.services.sqs.SqsAsyncClient", "jakarta.persistence.EntityManagerFactory",
			"javax.sql.DataSource", "io.r2dbc.spi.ConnectionFactory",
			"org.springframework.data.redis.connection.RedisConnectionFactory", "com.mongodb.client.MongoClient",
			"com.mongodb.reactivestreams.client.MongoClient");

	private Stores() {
	}

	/**
	 * Return the stores' names, lazy ones included, in the order in which they close.
	 * @param beanFactory the application's beans
	 * @param members the members, some of which stop among the stores, such as a listener
	 * for replies
	 * @param named the beans that the user has put among the stores
	 * @return the names
	 */
	public static List<String> find(ConfigurableListableBeanFactory beanFactory, List<Member> members,
			List<String> named) {
		List<String> known = TYPES.stream().flatMap((type) -> namesOfType(beanFactory, type).stream()).toList();
		Set<String> stores = new LinkedHashSet<>();
		for (Member member : members) {
			String name = member.beanName();
			if (name != null && member.group() == DrainGroup.STORES && member.turn() == DrainTurn.AT_STOP
					&& !known.contains(name)) {
				stores.add(name);
			}
		}
		stores.addAll(known);
		named.forEach(stores::remove);
		stores.addAll(named);
		return List.copyOf(stores);
	}

	/**
	 * Return the singletons of a type that may be absent, without creating any.
	 * @param beanFactory the application's beans
	 * @param type the type's name
	 * @return the names, newest first as Spring would destroy them
	 */
	public static List<String> namesOfType(ConfigurableListableBeanFactory beanFactory, String type) {
		ClassLoader classLoader = beanFactory.getBeanClassLoader();
		List<String> names = new ArrayList<>();
		if (ClassUtils.isPresent(type, classLoader)) {
			for (String name : beanFactory.getBeanNamesForType(ClassUtils.resolveClassName(type, classLoader), false,
					false)) {
				names.add(0, BeanFactoryUtils.transformedBeanName(name));
			}
		}
		return names;
	}

}
