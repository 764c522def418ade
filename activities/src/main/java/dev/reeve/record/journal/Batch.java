package dev.reeve.record.journal;

import java.util.List;

/** The events of one writer that are not yet known to be stored, in order and without gaps. */
record Batch(Claim claim, List<Row> rows) {
  record Row(long sequence, int turn, String type, String data) {}
}
