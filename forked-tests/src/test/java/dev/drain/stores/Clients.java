package dev.drain.stores;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

import com.mongodb.client.MongoClient;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.bson.Document;

import org.springframework.amqp.core.AmqpAdmin;
import org.springframework.amqp.core.Queue;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jms.core.JmsTemplate;
import org.springframework.kafka.core.ConsumerFactory;
import org.springframework.kafka.core.KafkaTemplate;

/**
 * A {@link Client} for each {@link Store}, on the clients that Spring Boot configures.
 */
final class Clients {

	private Clients() {
	}

	static class Postgres implements Client {

		private final JdbcTemplate jdbc;

		Postgres(JdbcTemplate jdbc) {
			this.jdbc = jdbc;
			jdbc.execute("create table if not exists ledger (id serial, book text, entry text)");
		}

		@Override
		public void write(String book, String entry) {
			this.jdbc.update("insert into ledger (book, entry) values (?, ?)", book, entry);
		}

		@Override
		public List<String> read(String book) {
			return this.jdbc.queryForList("select entry from ledger where book = ? order by id", String.class, book);
		}

	}

	static class Redis implements Client {

		@Autowired
		private StringRedisTemplate redis;

		@Override
		public void write(String book, String entry) {
			this.redis.opsForList().rightPush(book, entry);
		}

		@Override
		public List<String> read(String book) {
			return this.redis.opsForList().range(book, 0, -1);
		}

	}

	static class Mongo implements Client {

		@Autowired
		private MongoClient mongo;

		@Override
		public void write(String book, String entry) {
			this.mongo.getDatabase("test").getCollection(book).insertOne(new Document("entry", entry));
		}

		@Override
		public List<String> read(String book) {
			return this.mongo.getDatabase("test")
				.getCollection(book)
				.find()
				.map((row) -> row.getString("entry"))
				.into(new ArrayList<>());
		}

	}

	static class Kafka implements Client {

		@Autowired
		private KafkaTemplate<String, String> kafka;

		@Autowired
		private ConsumerFactory<String, String> consumers;

		@Override
		public void write(String book, String entry) {
			this.kafka.send(book, entry);
		}

		@Override
		public void confirm(String book, String entry) {
			this.kafka.send(book, entry).join();
		}

		/**
		 * Read as the listeners' group, from where it has committed.
		 */
		@Override
		public List<String> read(String book) {
			try (Consumer<String, String> consumer = this.consumers.createConsumer("listeners", "")) {
				TopicPartition partition = new TopicPartition(book, 0);
				consumer.assign(List.of(partition));
				long end = consumer.endOffsets(List.of(partition)).get(partition);
				List<String> entries = new ArrayList<>();
				while (consumer.position(partition) < end) {
					consumer.poll(Duration.ofMillis(100)).forEach((record) -> entries.add(record.value()));
				}
				return entries;
			}
		}

	}

	static class Rabbit implements Client {

		@Autowired
		private RabbitTemplate rabbit;

		@Autowired
		private AmqpAdmin admin;

		@Override
		public void write(String book, String entry) {
			this.admin.declareQueue(new Queue(book));
			this.rabbit.convertAndSend(book, entry);
		}

		@Override
		public List<String> read(String book) {
			return Stream.generate(() -> (String) this.rabbit.receiveAndConvert(book))
				.takeWhile(Objects::nonNull)
				.toList();
		}

	}

	static class Jms implements Client {

		@Autowired
		private JmsTemplate jms;

		@Override
		public void write(String book, String entry) {
			this.jms.convertAndSend(book, entry);
		}

		@Override
		public List<String> read(String book) {
			this.jms.setReceiveTimeout(1_000);
			return Stream.generate(() -> (String) this.jms.receiveAndConvert(book))
				.takeWhile(Objects::nonNull)
				.toList();
		}

	}

}
