package dev.drain.projects;

import org.apache.rocketmq.spring.annotation.ConsumeMode;
import org.apache.rocketmq.spring.annotation.RocketMQMessageListener;

@RocketMQMessageListener(topic = "${trial}", consumerGroup = "${trial}", consumeMode = ConsumeMode.ORDERLY)
class OrderlyListener extends SlowListener {

}
