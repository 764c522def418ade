package dev.reeve.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URLEncoder;
import java.util.Arrays;
import java.util.Base64;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Replaces secrets with their stand-ins, also where they are escaped or in base64. */
public final class Masks {
  /** Anything shorter would also be found where it is no secret. */
  public static final int SHORTEST_SECRET = 8;

  private static final int BLOCK = 64 * 1024;
  private static final int PAIRS = 1 << 13;

  private static final class Mask {
    final byte[] secret;
    final byte[] standIn;

    Mask(Map.Entry<String, String> form) {
      secret = form.getKey().getBytes(UTF_8);
      standIn = form.getValue().getBytes(UTF_8);
    }
  }

  private final List<Mask> longestFirst;
  private final int longest;

  /** Whether a mask may start with a pair of bytes. It lets one pass serve all masks. */
  private final boolean[] starts = new boolean[PAIRS];

  /** Takes the stand-in of each secret. No secret may hold a line break. */
  public Masks(Map<String, String> standIns) {
    Map<String, String> forms = new LinkedHashMap<>(standIns);
    standIns.forEach((secret, standIn) -> forms.putIfAbsent(base64(secret), base64(standIn)));
    standIns.forEach((secret, standIn) -> addOtherForms(secret, standIn, forms));
    longestFirst =
        forms.entrySet().stream()
            .map(Mask::new)
            .filter(mask -> mask.secret.length >= SHORTEST_SECRET)
            .sorted(Comparator.comparingInt(mask -> -mask.secret.length))
            .toList();
    longest = longestFirst.isEmpty() ? 0 : longestFirst.getFirst().secret.length;
    longestFirst.forEach(mask -> starts[pair(mask.secret, 0)] = true);
  }

  public String apply(String text) {
    if (longestFirst.isEmpty()) {
      return text;
    }
    byte[] bytes = text.getBytes(UTF_8);
    return find(bytes, 0, bytes.length, bytes.length) == bytes.length
        ? text
        : new String(apply(bytes), UTF_8);
  }

  byte[] apply(byte[] bytes) {
    var masked = new ByteArrayOutputStream(bytes.length);
    mask(bytes, bytes.length, bytes.length, masked);
    return masked.toByteArray();
  }

  /**
   * Passes a stream on as it arrives, but for the end of an unfinished line. How much is held back
   * does not depend on whether it resembles a secret, which would confirm a guess byte by byte.
   *
   * @return whether anything was replaced
   */
  boolean copy(InputStream in, OutputStream out) throws IOException {
    byte[] buffer = new byte[BLOCK + longest];
    var masked = new ByteArrayOutputStream();
    boolean replaced = false;
    int end = 0;
    for (boolean more = true; more; ) {
      int count = in.read(buffer, end, buffer.length - end);
      more = count >= 0;
      end += Math.max(count, 0);
      int settled = more ? settled(buffer, end) : end;
      if (find(buffer, 0, settled, end) == settled) {
        out.write(buffer, 0, settled);
      } else {
        replaced = true;
        masked.reset();
        settled = mask(buffer, settled, end, masked);
        masked.writeTo(out);
      }
      out.flush();
      end -= settled;
      System.arraycopy(buffer, settled, buffer, 0, end);
    }
    return replaced;
  }

  /** A secret that starts before this position also ends within the bytes. */
  private int settled(byte[] bytes, int end) {
    int position = end;
    while (position > 0 && end - position < longest && bytes[position - 1] != '\n') {
      position--;
    }
    return position;
  }

  /** Returns how far it got, which is past {@code settled} if a secret straddles that. */
  private int mask(byte[] bytes, int settled, int end, ByteArrayOutputStream out) {
    int position = 0;
    while (position < settled) {
      int found = find(bytes, position, settled, end);
      out.write(bytes, position, found - position);
      position = found;
      Mask mask = found < settled ? maskAt(bytes, found, end) : null;
      if (mask != null) {
        out.writeBytes(mask.standIn);
        position += mask.secret.length;
      }
    }
    return position;
  }

  /** Where the first secret starts, or else {@code before}. */
  private int find(byte[] bytes, int from, int before, int end) {
    int last = Math.min(before, end - 1);
    for (int i = from; i < last; i++) {
      if (starts[pair(bytes, i)] && maskAt(bytes, i, end) != null) {
        return i;
      }
    }
    return before;
  }

  private @Nullable Mask maskAt(byte[] bytes, int start, int end) {
    for (Mask mask : longestFirst) {
      int length = mask.secret.length;
      if (length <= end - start
          && Arrays.equals(bytes, start, start + length, mask.secret, 0, length)) {
        return mask;
      }
    }
    return null;
  }

  private static int pair(byte[] bytes, int index) {
    return ((bytes[index] << 6) ^ (bytes[index + 1] & 0xff)) & (PAIRS - 1);
  }

  private static void addOtherForms(String secret, String standIn, Map<String, String> forms) {
    String quoted = secret.replace("\\", "\\\\").replace("\"", "\\\"");
    for (String form : List.of(quoted, quoted.replace("/", "\\/"), urlEncoded(secret))) {
      forms.putIfAbsent(form, standIn);
    }
    // Within a longer text, base64 depends on the offset, and its two ends on the neighbours.
    for (int offset = 0; offset < 3; offset++) {
      String shifted = " ".repeat(offset) + secret;
      String core =
          base64(shifted)
              .substring(Math.ceilDiv(offset * 4, 3), shifted.getBytes(UTF_8).length * 4 / 3);
      for (String form :
          List.of(core, core.replace("/", "\\/"), core.replace('+', '-').replace('/', '_'))) {
        forms.putIfAbsent(form, standIn);
      }
    }
  }

  private static String urlEncoded(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  private static String base64(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }
}
