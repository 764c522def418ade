package dev.reeve.sandbox;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.AlphaChars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class MaskingPropertiesTest {
  private static final String HELD = "<held>";

  @Provide
  Arbitrary<String> secrets() {
    return Arbitraries.strings().withChars("abcXYZ019_/+=:\"é€~?").ofMinLength(8).ofMaxLength(60);
  }

  @Property(seed = "11", tries = 500)
  void aStreamIsMaskedTheSameHoweverItIsCut(
      @ForAll("secrets") String secret,
      @ForAll @Size(max = 30) List<@IntRange(max = 4) Integer> pieces,
      @ForAll long cuts)
      throws IOException {
    List<String> kinds = List.of(secret, secret.substring(0, 7) + "!", "\n", " ", base64(secret));
    List<String> masked = List.of(HELD, kinds.get(1), "\n", " ", base64(HELD));
    var text = new StringBuilder();
    var expected = new StringBuilder();
    for (int piece : pieces) {
      text.append(kinds.get(piece));
      expected.append(masked.get(piece));
    }
    var masks = new Masks(Map.of(secret, HELD));
    var out = new ByteArrayOutputStream();

    boolean replaced = masks.copy(cut(text.toString().getBytes(UTF_8), cuts), out);

    assertThat(out.toString(UTF_8)).isEqualTo(expected.toString());
    assertThat(masks.apply(text.toString())).isEqualTo(expected.toString());
    assertThat(replaced).isEqualTo(pieces.contains(0) || pieces.contains(4));
  }

  @Property(seed = "12", tries = 30)
  void otherBytesPassUnchanged(@ForAll("secrets") String secret, @ForAll long seed)
      throws IOException {
    byte[] bytes = new byte[200_000];
    new Random(seed).nextBytes(bytes);
    var out = new ByteArrayOutputStream();

    new Masks(Map.of(secret, HELD)).copy(new ByteArrayInputStream(bytes), out);

    assertThat(out.toByteArray()).isEqualTo(bytes);
  }

  @Property(seed = "13", tries = 500)
  void aSecretIsFoundInBase64AtAnyOffset(
      @ForAll("secrets") String secret,
      @ForAll @AlphaChars @StringLength(max = 5) String before,
      @ForAll @AlphaChars @StringLength(max = 5) String after,
      @ForAll boolean forUrls) {
    String encoded =
        (forUrls ? Base64.getUrlEncoder() : Base64.getEncoder())
            .encodeToString((before + secret + after).getBytes(UTF_8));

    assertThat(new Masks(Map.of(secret, HELD)).apply(encoded)).containsAnyOf(HELD, base64(HELD));
  }

  @Test
  void aWholeLineIsPassedOnAtOnceAndAGuessIsHeldNoLongerThanOtherText() throws IOException {
    assertThat(seenBeforeTheEnd("data: 1\n\n")).isEqualTo("data: 1\n\n");
    assertThat(seenBeforeTheEnd("x".repeat(50) + "top-"))
        .isEqualTo(seenBeforeTheEnd("x".repeat(54)));
  }

  @Property(seed = "14", tries = 500)
  void whatAHeaderGainsIsTakenOutOfItsEcho(
      @ForAll("secrets") String secret, @ForAll @AlphaChars @StringLength(max = 6) String other)
      throws Refusal {
    Map<String, String> headers =
        Map.of(
            "Bearer " + HELD,
            "Bearer " + secret,
            "token " + HELD,
            "token " + secret,
            HELD,
            secret,
            "Basic " + base64(other + ":" + HELD),
            "Basic " + base64(other + ":" + secret),
            "basic " + base64(HELD + ":" + other),
            "basic " + base64(secret + ":" + other));
    for (var header : headers.entrySet()) {
      HeaderSwap swap = swap(secret, true);

      String sent = swap.apply("authorization", header.getKey());

      assertThat(new String(sent.getBytes(ISO_8859_1), UTF_8)).isEqualTo(header.getValue());
      assertThat(swap.masks().apply(header.getValue())).isEqualTo(header.getKey());
      assertThat(swap.masks().apply(base64(header.getValue()))).isEqualTo(base64(header.getKey()));
      assertThat(swap.apply("User-Agent", header.getKey())).isEqualTo(header.getKey());
      assertThatThrownBy(() -> swap(secret, false).apply("Authorization", header.getKey()))
          .hasMessageContaining("plain HTTP");
    }
  }

  @Property(seed = "15", tries = 500)
  void onlyAWholePlaceholderIsSwapped(@ForAll @StringLength(min = 1, max = 8) String extra)
      throws Refusal {
    for (String header :
        List.of(
            "Bearer " + HELD + extra, "Basic " + extra, "Basic " + base64("u:" + HELD + extra))) {
      assertThat(swap("top-secret", true).apply("Authorization", header)).isEqualTo(header);
    }
  }

  private static HeaderSwap swap(String secret, boolean isPrivate) {
    return new HeaderSwap(
        List.of(new Interception.Credential(HELD, () -> secret, false)), isPrivate);
  }

  private static String seenBeforeTheEnd(String text) throws IOException {
    var out = new ByteArrayOutputStream();
    List<String> atEachRead = new ArrayList<>();
    var in =
        new ByteArrayInputStream(text.getBytes(UTF_8)) {
          @Override
          public synchronized int read(byte[] into, int offset, int length) {
            atEachRead.add(out.toString(UTF_8));
            return super.read(into, offset, length);
          }
        };
    new Masks(Map.of("top-secret", HELD)).copy(in, out);
    return atEachRead.getLast();
  }

  private static InputStream cut(byte[] bytes, long seed) {
    var random = new Random(seed);
    return new ByteArrayInputStream(bytes) {
      @Override
      public synchronized int read(byte[] into, int offset, int length) {
        return super.read(into, offset, Math.min(length, 1 + random.nextInt(40)));
      }
    };
  }

  private static String base64(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }
}
