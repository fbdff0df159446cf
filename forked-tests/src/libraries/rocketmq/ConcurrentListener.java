package dev.drain.boot3;

import org.apache.rocketmq.spring.annotation.RocketMQMessageListener;

@RocketMQMessageListener(topic = "${trial}", consumerGroup = "${trial}", consumeThreadNumber = 2)
class ConcurrentListener extends SlowListener {

}
