package dev.reeve.record.audit;

import dev.reeve.base.db.Words;
import dev.reeve.record.action.Verdict;
import java.time.Instant;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One line of the audit. */
final class Entry {
  /** In the order of a CSV file's columns. */
  enum Column {
    AT,
    TYPE,
    BY,
    OWNER,
    TURN,
    CALL,
    APPROVAL,
    TOOL,
    SUBJECT,
    OUTCOME,
    SOURCE,
    SCOPE,
    PREFIX,
    REASON
  }

  private final Map<Column, Object> values = new EnumMap<>(Column.class);

  Entry(Instant at, String type) {
    values.put(Column.AT, at);
    values.put(Column.TYPE, type);
  }

  Entry with(Column column, @Nullable Object value) {
    if (value != null) {
      values.put(column, value instanceof Enum<?> word ? Words.of(word) : value);
    }
    return this;
  }

  Entry with(Verdict verdict) {
    return with(Column.OUTCOME, verdict.effect())
        .with(Column.SOURCE, verdict.source())
        .with(Column.REASON, verdict.reason());
  }

  Map<Column, Object> values() {
    return values;
  }
}
