package dev.reeve.channel.telegram.mtproto;

import org.jspecify.annotations.Nullable;

/** TDLib's JSON interface. One thread at a time may receive, for all clients. */
public interface TdJson {
  int createClient();

  void send(int client, String request);

  /** Does not wait. */
  @Nullable String receive();
}
