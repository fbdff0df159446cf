package dev.drain.internal.web.netty;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufHolder;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import reactor.netty.Connection;

import dev.drain.internal.web.EventStream;

/**
 * Shows an event stream the bytes of its body on Reactor Netty, before they are
 * compressed or framed. It changes nothing.
 */
public final class StreamWatcher extends ChannelOutboundHandlerAdapter {

	private final EventStream stream;

	private StreamWatcher(EventStream stream) {
		this.stream = stream;
	}

	/**
	 * Watch a response, until Reactor Netty removes its handlers as it ends.
	 * @param connection the native response
	 * @param stream the stream
	 */
	public static void watch(Connection connection, EventStream stream) {
		connection.addHandlerFirst("drain-stream-" + System.identityHashCode(stream), new StreamWatcher(stream));
	}

	@Override
	public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) throws Exception {
		Object content = (message instanceof ByteBufHolder holder) ? holder.content() : message;
		if (content instanceof ByteBuf bytes) {
			this.stream.onWrite(bytes.readableBytes(), (index) -> bytes.getByte(bytes.readerIndex() + index));
		}
		super.write(context, message, promise);
	}

}
