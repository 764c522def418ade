package dev.reeve.sandbox;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;

/** Enough of a {@link Socket} to put TLS on a unix socket, for which the JDK offers none. */
final class ChannelSocket extends Socket {
  private final SocketChannel channel;
  private final InputStream in;

  /** {@code in} reads the channel, and may hold bytes of it already. */
  ChannelSocket(SocketChannel channel, InputStream in) {
    this.channel = channel;
    this.in = in;
  }

  @Override
  public InputStream getInputStream() {
    return in;
  }

  @Override
  public OutputStream getOutputStream() {
    return Channels.newOutputStream(channel);
  }

  @Override
  public boolean isConnected() {
    return true;
  }

  @Override
  public InetAddress getInetAddress() {
    return InetAddress.getLoopbackAddress();
  }

  @Override
  public int getPort() {
    return 0;
  }

  @Override
  public int getSoLinger() {
    return -1;
  }

  @Override
  public int getSoTimeout() {
    return 0;
  }

  @Override
  public void shutdownOutput() throws IOException {
    channel.shutdownOutput();
  }

  @Override
  public void close() throws IOException {
    super.close();
    channel.close();
  }
}
