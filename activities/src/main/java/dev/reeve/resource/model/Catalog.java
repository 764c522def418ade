package dev.reeve.resource.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toUnmodifiableMap;

import dev.reeve.base.config.Config;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The built-in limits and list prices, from {@code models.txt}. */
final class Catalog {
  /** One model. The long price applies to a call whose prompt has more tokens than the bound. */
  record Entry(
      int contextTokens,
      int outputTokens,
      Config.Price price,
      long longPromptBound,
      Config.Price longPrice) {
    Config.Price priceAt(long promptTokens) {
      return promptTokens > longPromptBound ? longPrice : price;
    }
  }

  private final Map<String, Entry> entries;

  Catalog() {
    try (var table = requireNonNull(Catalog.class.getResourceAsStream("models.txt"))) {
      entries =
          new String(table.readAllBytes(), UTF_8)
              .lines()
              .filter(line -> !line.startsWith("#"))
              .map(line -> line.split(" +", -1))
              .collect(toUnmodifiableMap(row -> row[0].replace('.', '-'), Catalog::entry));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Also finds a dated snapshot, and a gateway's spelling such as anthropic/claude-opus-5.6. */
  @Nullable Entry find(String model) {
    return entries.get(
        model.replaceAll("^(anthropic|openai)/|-\\d{4}-?\\d{2}-?\\d{2}$", "").replace('.', '-'));
  }

  private static Entry entry(String[] row) {
    boolean tiered = row.length > 7;
    return new Entry(
        Integer.parseInt(row[1]),
        Integer.parseInt(row[2]),
        price(row, 3),
        tiered ? Long.parseLong(row[7]) : Long.MAX_VALUE,
        price(row, tiered ? 8 : 3));
  }

  private static Config.Price price(String[] row, int column) {
    return new Config.Price(
        new BigDecimal(row[column]),
        new BigDecimal(row[column + 1]),
        new BigDecimal(row[column + 2]),
        new BigDecimal(row[column + 3]));
  }
}
