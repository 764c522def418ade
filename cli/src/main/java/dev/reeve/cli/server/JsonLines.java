package dev.reeve.cli.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.encoder.EncoderBase;
import dev.reeve.base.json.Json;
import dev.reeve.base.log.LogContext;
import java.util.List;
import org.slf4j.event.KeyValuePair;
import tools.jackson.databind.node.ObjectNode;

/** Writes each log event as one flat JSON object. */
final class JsonLines extends EncoderBase<ILoggingEvent> {
  private static final String SESSION = "session/";

  @Override
  public byte[] encode(ILoggingEvent event) {
    ObjectNode line =
        Json.MAPPER
            .createObjectNode()
            .put("time", event.getInstant().toString())
            .put("level", event.getLevel().toString())
            .put("logger", event.getLoggerName())
            .put("message", event.getFormattedMessage());
    LogContext.ownerIn(event.getMDCPropertyMap()).ifPresent(owner -> line.put("owner", owner));
    for (KeyValuePair pair :
        requireNonNullElse(event.getKeyValuePairs(), List.<KeyValuePair>of())) {
      switch (pair.value) {
        case null -> {}
        case Integer number -> line.put(pair.key, number);
        default -> line.put(pair.key, pair.value.toString());
      }
    }
    String owner = line.path("owner").asString("");
    if (owner.startsWith(SESSION)) {
      line.put("sessionId", owner.substring(SESSION.length()));
    }
    if (event.getThrowableProxy() != null) {
      line.put("exception", ThrowableProxyUtil.asString(event.getThrowableProxy()));
    }
    return (Json.write(line) + "\n").getBytes(UTF_8);
  }

  @Override
  public byte[] headerBytes() {
    return new byte[0];
  }

  @Override
  public byte[] footerBytes() {
    return new byte[0];
  }
}
