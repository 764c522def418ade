package dev.reeve.agent.runner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tag;
import net.jqwik.api.constraints.IntRange;

@Tag("brain")
class LineReaderTest {
  private static final int LIMIT = 20_000;

  @Provide
  Arbitrary<List<String>> lines() {
    Arbitrary<String> piece = Arbitraries.of("a", "é", "€", "😀", "\r", "\u2028", "x".repeat(900));
    return piece.list().ofMaxSize(20).map(all -> String.join("", all)).list().ofMaxSize(12);
  }

  @Property(tries = 300, seed = "8")
  void linesAreTheSameHoweverTheBytesArrive(@ForAll("lines") List<String> lines, @ForAll long seed)
      throws Exception {
    List<String> read = new ArrayList<>();
    readAll(new LineReader(inPieces(written(lines), seed), LIMIT), read);
    assertThat(read).isEqualTo(lines);
  }

  @Property(tries = 300, seed = "8")
  void aStreamCutAnywhereGivesItsWholeLinesAndNeverAPart(
      @ForAll("lines") List<String> lines, @ForAll long seed) throws Exception {
    byte[] all = written(lines);
    byte[] kept = Arrays.copyOf(all, new Random(seed).nextInt(all.length + 1));
    List<String> read = new ArrayList<>();
    boolean cutOff = false;
    try {
      readAll(new LineReader(inPieces(kept, seed), LIMIT), read);
    } catch (ProtocolError error) {
      cutOff = error.isCutOff();
    }
    long whole = new String(kept, UTF_8).chars().filter(each -> each == '\n').count();
    assertThat(read).isEqualTo(lines.subList(0, (int) whole));
    assertThat(cutOff).isEqualTo(kept.length > 0 && kept[kept.length - 1] != '\n');
  }

  @Property(tries = 100, seed = "8")
  void theLimitIsExactAndInBytes(@ForAll @IntRange(max = 9_000) int half, @ForAll long seed)
      throws Exception {
    String line = "é".repeat(half);
    var reader = new LineReader(inPieces(written(List.of(line, line + "x")), seed), 2 * half);
    assertThat(reader.next()).contains(line);
    assertThatThrownBy(reader::next).hasMessageContaining("longer than " + 2 * half);
  }

  @Example
  void anEndlessLineIsRefusedWithoutBeingReadOn() {
    var endless = new ByteArrayInputStream(new byte[4 * Envelopes.LONGEST_LINE]);
    assertThatThrownBy(new LineReader(endless, Envelopes.LONGEST_LINE)::next)
        .hasMessageContaining("longer than 1048576 bytes");
    assertThat(endless.available()).isGreaterThan(2 * Envelopes.LONGEST_LINE);
  }

  @Example
  void bytesThatAreNotUtf8AreNotGuessedAt() {
    var latin = new ByteArrayInputStream(new byte[] {'c', (byte) 0xE9, '\n'});
    assertThatThrownBy(new LineReader(latin, LIMIT)::next).hasMessageContaining("not UTF-8");
  }

  private static void readAll(LineReader reader, List<String> lines)
      throws IOException, ProtocolError {
    for (Optional<String> line = reader.next(); line.isPresent(); line = reader.next()) {
      lines.add(line.get());
    }
  }

  private static byte[] written(List<String> lines) {
    return String.join("", lines.stream().map(line -> line + "\n").toList()).getBytes(UTF_8);
  }

  private static InputStream inPieces(byte[] bytes, long seed) {
    var random = new Random(seed);
    return new ByteArrayInputStream(bytes) {
      @Override
      public synchronized int read(byte[] into, int offset, int length) {
        int most = random.nextBoolean() ? Math.min(length, 3) : length;
        return super.read(into, offset, 1 + random.nextInt(most));
      }
    };
  }
}
