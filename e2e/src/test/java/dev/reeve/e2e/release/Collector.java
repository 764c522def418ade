package dev.reeve.e2e.release;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import dev.reeve.e2e.base.Unchecked;
import dev.reeve.e2e.outside.Loopback;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** Takes traces over OTLP/HTTP, and reads them by the field numbers of opentelemetry-proto. */
final class Collector implements AutoCloseable {
  record Span(
      String trace, String id, String parent, String name, Map<String, String> attributes) {}

  record Export(String path, String key, ByteString body) {}

  private final List<Export> exports = new CopyOnWriteArrayList<>();
  private final Loopback server =
      new Loopback(exchange -> {
        exports.add(
            new Export(
                exchange.getRequestURI().getPath(),
                exchange.getRequestHeaders().getFirst("x-key"),
                ByteString.readFrom(exchange.getRequestBody())));
        Loopback.respond(exchange, 200, "application/x-protobuf", "");
      });

  String url() {
    return server.url();
  }

  List<Export> exports() {
    return exports;
  }

  /** All that was sent, to search for text in. */
  String bytes() {
    return exports.stream()
        .map(export -> export.body().toString(StandardCharsets.ISO_8859_1))
        .reduce("", String::concat);
  }

  List<Span> spansOf(String session) {
    return exports.stream()
        .map(export -> parse(export.body()))
        .flatMap(request -> messages(request, 1))
        .flatMap(resource -> messages(resource, 2))
        .flatMap(scope -> messages(scope, 2))
        .map(Collector::span)
        .filter(span -> session.equals(span.attributes().get("gen_ai.conversation.id")))
        .toList();
  }

  private static Span span(UnknownFieldSet span) {
    Map<String, String> attributes = new HashMap<>();
    messages(span, 9)
        .forEach(
            pair -> attributes.put(bytes(pair, 1).toStringUtf8(), value(parse(bytes(pair, 2)))));
    return new Span(
        hex(span, 1), hex(span, 2), hex(span, 4), bytes(span, 5).toStringUtf8(), attributes);
  }

  private static String value(UnknownFieldSet any) {
    return any.hasField(3)
        ? any.getField(3).getVarintList().getFirst().toString()
        : bytes(any, 1).toStringUtf8();
  }

  private static String hex(UnknownFieldSet message, int field) {
    return HexFormat.of().formatHex(bytes(message, field).toByteArray());
  }

  private static ByteString bytes(UnknownFieldSet message, int field) {
    return ByteString.copyFrom(message.getField(field).getLengthDelimitedList());
  }

  private static Stream<UnknownFieldSet> messages(UnknownFieldSet message, int field) {
    return message.getField(field).getLengthDelimitedList().stream().map(Collector::parse);
  }

  private static UnknownFieldSet parse(ByteString bytes) {
    return Unchecked.get(() -> UnknownFieldSet.parseFrom(bytes));
  }

  @Override
  public void close() {
    server.close();
  }
}
