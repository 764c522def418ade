package dev.reeve.e2e.release;

import static dev.reeve.e2e.base.Names.unique;

import dev.reeve.e2e.rig.Api;
import dev.reeve.e2e.rig.Reeve;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.Map;

/** People with tokens of their own. */
final class People {
  record Person(String name, Api api) {
    String token() {
      return api.token().get();
    }

    HttpRequest.Builder request(String path) {
      return HttpRequest.newBuilder(URI.create(api.url() + path))
          .header("Authorization", "Bearer " + token())
          .header("Content-Type", "application/json");
    }

    /** Returns once the server has begun to answer. */
    BufferedReader open(String path) throws IOException, InterruptedException {
      InputStream body =
          api.http()
              .send(request("/api/v1" + path).build(), HttpResponse.BodyHandlers.ofInputStream())
              .body();
      return new BufferedReader(new InputStreamReader(body, StandardCharsets.UTF_8));
    }
  }

  private People() {}

  static Person invite(Reeve reeve, String level) {
    String name = unique(level);
    String token =
        reeve.api().post("/tokens", Map.of("name", name, "level", level)).expect(201).text("token");
    return new Person(name, reeve.api().withToken(token));
  }

  /** What a stream still gives before the server breaks it off. */
  static String remainder(BufferedReader stream) {
    var text = new StringBuilder();
    try (stream) {
      for (String line; (line = stream.readLine()) != null; ) {
        text.append(line);
      }
    } catch (IOException _) {
      return text.toString();
    }
    throw new AssertionError("The stream ended as if it were whole: " + text);
  }
}
