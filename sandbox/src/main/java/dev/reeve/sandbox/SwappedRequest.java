package dev.reeve.sandbox;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.ProtocolException;

/**
 * A jail's request to a host that is sent secrets.
 *
 * @param length of the body, as in {@link HttpWire}
 */
record SwappedRequest(HttpWire.Head head, String method, String path, boolean isOld, long length) {
  /** Only a path. A whole URL could name another site at the same address. */
  private static final Pattern LINE =
      Pattern.compile("(?!CONNECT )([A-Z-]++) (/[!-~\\x80-\\xff]*+) HTTP/1\\.([01])");

  private static final Set<String> DROPPED =
      Set.of(
          // These concern one connection, or are written anew.
          "connection",
          "keep-alive",
          "proxy-connection",
          "proxy-authorization",
          "transfer-encoding",
          "content-length",
          "trailer",
          "expect",
          // These could choose another site.
          "host",
          "forwarded",
          "x-forwarded-host",
          // These could get a secret back in pieces, or in a form that is not searched.
          "accept-encoding",
          "te",
          "upgrade",
          "range",
          "if-range",
          "request-range");

  static SwappedRequest of(HttpWire.Head head) throws Refusal {
    Matcher line = LINE.matcher(head.line());
    if (!line.matches()) {
      throw Refusal.malformed("a host that is sent secrets takes only HTTP/1 requests for a path");
    }
    for (Header header : head.headers()) {
      if (!ProxyRequest.HEADER.matcher(header.getName() + ":" + header.getValue()).matches()) {
        throw Refusal.malformed("a header is malformed");
      }
    }
    try {
      return new SwappedRequest(
          head, line.group(1), line.group(2), line.group(3).equals("0"), head.length());
    } catch (ProtocolException _) {
      throw Refusal.malformed("the length of the body is unclear");
    }
  }

  /** The judged host, unless the client used another name of the same loopback. */
  Endpoint site(Endpoint judged) {
    return head.items("Host").stream()
        .flatMap(host -> Endpoint.parse(host, judged.port()).stream())
        .filter(named -> judged.isLoopbackName() && named.isLoopbackName())
        .map(named -> new Endpoint(named.host(), judged.port()))
        .findFirst()
        .orElse(judged);
  }

  boolean hasBody() {
    return length == HttpWire.CHUNKED || length > 0;
  }

  boolean isLast() {
    return isOld || head.asksToClose();
  }

  boolean acceptsGzip() {
    List<String> accepted = head.items("Accept-Encoding");
    return accepted.stream().anyMatch(coding -> coding.matches("gzip(?! *; *q=0[.0]*$).*"));
  }

  /** The head as the host gets it. */
  String forwarded(String authority, HeaderSwap swap) throws Refusal {
    var text = new StringBuilder(method + " " + path + " HTTP/1.1\r\nHost: " + authority + "\r\n");
    for (Header header : head.headers()) {
      String name = header.getName();
      if (!DROPPED.contains(name.toLowerCase(Locale.ROOT))) {
        text.append(name).append(": ").append(swap.apply(name, header.getValue())).append("\r\n");
      }
    }
    text.append("Accept-Encoding: ").append(acceptsGzip() ? "gzip" : "identity").append("\r\n");
    if (length == HttpWire.CHUNKED) {
      text.append("Transfer-Encoding: chunked\r\n");
    } else if (length != HttpWire.UNSTATED) {
      text.append("Content-Length: ").append(length).append("\r\n");
    }
    return text.append("\r\n").toString();
  }
}
