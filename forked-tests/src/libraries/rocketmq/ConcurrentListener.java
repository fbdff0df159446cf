package dev.drain.projects;

import org.apache.rocketmq.spring.annotation.RocketMQMessageListener;

@RocketMQMessageListener(topic = "${trial}", consumerGroup = "${trial}", consumeThreadNumber = 2)
class ConcurrentListener extends SlowListener {

}
