package dev.drain.projects;

import java.net.InetSocketAddress;
import java.net.SocketAddress;

import io.netty.bootstrap.ChannelInitializerExtension;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.channel.ServerChannel;

import static dev.drain.testing.Fixtures.event;

/**
 * Binds the executor's port to loopback. XXL-Job has no setting for that.
 */
public class LoopbackOnly extends ChannelInitializerExtension {

	@Override
	public void postInitializeServerListenerChannel(ServerChannel channel) {
		channel.pipeline().addFirst(new ChannelOutboundHandlerAdapter() {

			@Override
			public void bind(ChannelHandlerContext context, SocketAddress address, ChannelPromise promise) {
				context.bind(new InetSocketAddress("127.0.0.1", ((InetSocketAddress) address).getPort()), promise);
				event("on loopback");
			}

		});
	}

}
