package dev.reeve.sandbox;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The head of one request to the proxy.
 *
 * @param forwarded the head as the origin gets it; empty for a tunnel
 */
record ProxyRequest(Endpoint target, String forwarded) {
  static final int HEAD_LIMIT = 64 * 1024;

  private static final Pattern CONNECT = Pattern.compile("CONNECT ([!-~]++) HTTP/1\\.[01]");
  private static final Pattern PLAIN =
      Pattern.compile("([A-Z-]++) (?i:http)://([^/?# ]++)([!-~\\x80-\\xff]*+) (HTTP/1\\.[01])");
  static final Pattern HEADER = Pattern.compile("([\\w!#$%&'*+.^`|~-]++):[\\t -~\\x80-\\xff]*+");
  private static final Set<String> REPLACED =
      Set.of("host", "connection", "keep-alive", "proxy-connection", "proxy-authorization");

  /** Leaves the stream at the first byte after the head. */
  static ProxyRequest read(InputStream in) throws IOException, Refusal {
    List<String> lines = readLines(in);
    String first = lines.isEmpty() ? "" : lines.getFirst();
    Matcher connect = CONNECT.matcher(first);
    if (connect.matches()) {
      return new ProxyRequest(endpoint(connect.group(1), 443), "");
    }
    Matcher plain = PLAIN.matcher(first);
    if (!plain.matches()) {
      throw Refusal.malformed("the proxy takes CONNECT, or a request for an http:// URL");
    }
    Endpoint target = endpoint(plain.group(2), 80);
    String path = plain.group(3).startsWith("/") ? plain.group(3) : "/" + plain.group(3);
    // The Host is the one that was judged, and each connection is judged for one request.
    var head = new StringBuilder(plain.group(1) + " " + path + " " + plain.group(4));
    head.append("\r\nHost: ").append(plain.group(2)).append("\r\nConnection: close\r\n");
    for (String line : lines.subList(1, lines.size())) {
      Matcher header = HEADER.matcher(line);
      if (!header.matches()) {
        throw Refusal.malformed("a header is malformed");
      }
      if (!REPLACED.contains(header.group(1).toLowerCase(Locale.ROOT))) {
        head.append(line).append("\r\n");
      }
    }
    return new ProxyRequest(target, head.append("\r\n").toString());
  }

  boolean isTunnel() {
    return forwarded.isEmpty();
  }

  byte[] forwardedBytes() {
    return forwarded.getBytes(ISO_8859_1);
  }

  private static Endpoint endpoint(String authority, int defaultPort) throws Refusal {
    return Endpoint.parse(authority, defaultPort)
        .filter(target -> !target.host().startsWith("*"))
        .orElseThrow(() -> Refusal.malformed("the host or port is malformed"));
  }

  /** The lines of a request's or a response's head. */
  static List<String> readLines(InputStream in) throws IOException, Refusal {
    List<String> lines = new ArrayList<>();
    var line = new StringBuilder();
    for (int count = 0; count < HEAD_LIMIT; count++) {
      int next = in.read();
      if (next < 0) {
        throw Refusal.malformed("the message ended within its headers");
      }
      if (next != '\n') {
        line.append((char) next);
        continue;
      }
      int length =
          line.length() - (!line.isEmpty() && line.charAt(line.length() - 1) == '\r' ? 1 : 0);
      if (length == 0) {
        return lines;
      }
      lines.add(line.substring(0, length));
      line.setLength(0);
    }
    throw new Refusal("431 Request Header Fields Too Large", "the headers exceed 64 KiB");
  }
}
