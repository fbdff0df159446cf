package dev.drain.projects;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.HashSet;
import java.util.Set;

import org.apache.rocketmq.broker.BrokerController;
import org.apache.rocketmq.common.BrokerConfig;
import org.apache.rocketmq.common.MQVersion;
import org.apache.rocketmq.common.namesrv.NamesrvConfig;
import org.apache.rocketmq.namesrv.NamesrvController;
import org.apache.rocketmq.remoting.netty.NettyClientConfig;
import org.apache.rocketmq.remoting.netty.NettyServerConfig;
import org.apache.rocketmq.remoting.protocol.RemotingCommand;
import org.apache.rocketmq.store.config.MessageStoreConfig;
import org.apache.rocketmq.store.ha.DefaultHAService;

/**
 * RocketMQ's name server, on the port in the first argument, and one broker. Prints each
 * offset that a consumer group commits.
 */
public class Servers {

	private static final String LOOPBACK = "127.0.0.1";

	public static void main(String[] args) throws Exception {
		System.setProperty(RemotingCommand.REMOTING_VERSION_KEY, String.valueOf(MQVersion.CURRENT_VERSION));
		int port = Integer.parseInt(args[0]);
		NamesrvController nameServer = new NamesrvController(new NamesrvConfig(), listenOn(port));
		nameServer.initialize();
		nameServer.start();
		BrokerController broker = startBroker(LOOPBACK + ":" + port);
		// On a busy machine, the broker may have started without registering
		while (nameServer.getRouteInfoManager().pickupTopicRouteData("TBW102") == null) {
			broker.registerBrokerAll(true, false, true);
			Thread.sleep(100);
		}
		System.out.println("READY");
		Set<String> printed = new HashSet<>();
		while (true) {
			broker.getConsumerOffsetManager().getOffsetTable().forEach((topicAndGroup, offsets) -> {
				String line = "COMMITTED " + topicAndGroup + " " + offsets;
				if (printed.add(line)) {
					System.out.println(line);
				}
			});
			Thread.sleep(50);
		}
	}

	private static BrokerController startBroker(String nameServer) throws Exception {
		BrokerConfig config = new BrokerConfig();
		config.setNamesrvAddr(nameServer);
		config.setBrokerName("broker");
		config.setBrokerIP1(LOOPBACK);
		config.setBrokerIP2(LOOPBACK);
		MessageStoreConfig store = new MessageStoreConfig();
		store.setMappedFileSizeCommitLog(8 << 20);
		store.setMaxHashSlotNum(1000);
		store.setMaxIndexNum(4000);
		store.setTimerWheelEnable(false);
		BrokerController broker = new BrokerController(config, listenOn(freePort()), new NettyClientConfig(), store);
		if (!broker.initialize()) {
			throw new IllegalStateException("The broker did not initialize");
		}
		broker.start();
		return broker;
	}

	private static NettyServerConfig listenOn(int port) {
		NettyServerConfig config = new NettyServerConfig();
		config.setBindAddress(LOOPBACK);
		config.setListenPort(port);
		return config;
	}

	private static int freePort() throws Exception {
		try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getByName(LOOPBACK))) {
			return socket.getLocalPort();
		}
	}

	/**
	 * The default service listens for replicas on every interface.
	 */
	public static class NoReplication extends DefaultHAService {

		@Override
		public void start() {
		}

	}

}
