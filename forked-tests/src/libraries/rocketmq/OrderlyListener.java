package dev.drain.boot3;

import org.apache.rocketmq.spring.annotation.ConsumeMode;
import org.apache.rocketmq.spring.annotation.RocketMQMessageListener;

@RocketMQMessageListener(topic = "${trial}", consumerGroup = "${trial}", consumeMode = ConsumeMode.ORDERLY)
class OrderlyListener extends SlowListener {

}
