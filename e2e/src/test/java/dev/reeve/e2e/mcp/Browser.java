package dev.reeve.e2e.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Unchecked;
import java.net.CookieManager;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A person's browser, on a device that cannot reach Reeve. */
public final class Browser {
  private static final Pattern FORM =
      Pattern.compile("(?s)action=\"([^\"]+)\".*?name=\"prompt\" value=\"(\\w+)\"");
  private static final int MOST_PAGES = 12;

  private Browser() {}

  /** Follows the link, agrees to whatever it is asked, and returns the address that it ends at. */
  public static String signIn(String link) {
    try (HttpClient http = client()) {
      URI at = URI.create(link);
      var request = HttpRequest.newBuilder(at);
      for (int pages = 0; pages < MOST_PAGES && !at.getPath().endsWith("/callback"); pages++) {
        HttpResponse<String> page = send(http, request);
        if (page.statusCode() / 100 == 3) {
          at = at.resolve(page.headers().firstValue("Location").orElseThrow());
          request = HttpRequest.newBuilder(at);
        } else {
          Matcher form = FORM.matcher(page.body());
          assertThat(form.find()).as(page.body()).isTrue();
          request =
              HttpRequest.newBuilder(at.resolve(form.group(1)))
                  .header("Content-Type", "application/x-www-form-urlencoded")
                  .POST(
                      HttpRequest.BodyPublishers.ofString(
                          "login=owner&password=any&prompt=" + form.group(2)));
        }
      }
      return at.toString();
    }
  }

  static HttpResponse<String> open(String address) {
    try (HttpClient http = client()) {
      return send(http, HttpRequest.newBuilder(URI.create(address)));
    }
  }

  private static HttpResponse<String> send(HttpClient http, HttpRequest.Builder request) {
    assertThat(request.build().uri().getHost()).isIn("127.0.0.1", "localhost");
    return Unchecked.get(() -> http.send(request.build(), HttpResponse.BodyHandlers.ofString()));
  }

  private static HttpClient client() {
    return HttpClient.newBuilder()
        .version(HttpClient.Version.HTTP_1_1)
        .proxy(HttpClient.Builder.NO_PROXY)
        .cookieHandler(new CookieManager())
        .build();
  }
}
