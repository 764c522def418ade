package dev.reeve.cli.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.api.ApiConfiguration;
import dev.reeve.api.ApiSettings;
import dev.reeve.assembly.Connections;
import dev.reeve.assembly.Reeve;
import dev.reeve.assembly.Resources;
import dev.reeve.assembly.Site;
import dev.reeve.base.config.ConfigFile;
import dev.reeve.base.db.Database;
import dev.reeve.base.json.Json;
import dev.reeve.base.redis.Bus;
import dev.reeve.control.admission.Admitter;
import dev.reeve.record.session.SessionLabel;
import dev.reeve.stack.Tools;
import dev.reeve.stack.fixture.TestServers;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import tools.jackson.databind.JsonNode;

/** Someone else's Spring application, built as docs/admission.md says. */
@Tag("control")
class EmbeddingTest {
  private static final String TOKEN = "a-token-for-the-embedding-test";
  private static final BlockingQueue<Admitter.Admitted> ADMITTED = new LinkedBlockingQueue<>();
  @TempDir private static Path home;

  @Configuration(proxyBeanMethods = false)
  @EnableAutoConfiguration
  @Import(ApiConfiguration.class)
  static class Application {
    @Bean
    Resources resources() {
      Tools tools = Tools.from(System.getenv());
      var site =
          new Site(
              home,
              home.resolve("brain"),
              home.resolve("sessions"),
              home.resolve("run"),
              tools.prefix(),
              null,
              Map.of(),
              Set::of,
              () -> "http://127.0.0.1");
      Resources resources = Resources.at(site, ConfigFile.load(home.resolve("reeve.yaml")));
      resources.brain().prepare(tools.program("git"));
      return resources;
    }

    @Bean
    Connections connections() {
      TestServers servers = TestServers.shared();
      return new Connections(
          new Database(servers.newDatabase()),
          new Bus(servers.redisUrl(), "default"),
          Connections.temporal(servers.temporalAddress(), "default"));
    }

    @Bean
    Reeve reeve(Resources resources, Connections connections) {
      return Reeve.assemble(resources, connections, false);
    }

    @Bean
    ApiSettings settings() {
      return new ApiSettings(TOKEN, "1", () -> "temporal", () -> null, home.resolve("web"));
    }

    @Bean
    Admitter admitter() {
      return new Admitter() {
        @Override
        public boolean selects(SessionLabel session) {
          return session.id().value().startsWith("routed");
        }

        @Override
        public Decision decide(Request request) {
          return request.text().equals("yes") ? Decision.ALLOW : Decision.deny("Say yes.");
        }

        @Override
        public void admitted(Admitted message) {
          ADMITTED.add(message);
        }
      };
    }
  }

  @Test
  void anAdmitterBeanRulesOnTheSessionsThatItSelects() throws Exception {
    try (var application =
        new SpringApplicationBuilder(Application.class)
            .logStartupInfo(false)
            .run(
                "--server.address=127.0.0.1", "--server.port=0", "--spring.main.banner-mode=off")) {
      String port = application.getEnvironment().getProperty("local.server.port");

      assertThat(send(port, "routed", "no", 403).path("detail").asString()).endsWith("Say yes.");
      assertThat(send(port, "other", "no", 202).has("admission")).isFalse();
      JsonNode acknowledgement = send(port, "routed", "yes", 202);

      Admitter.Admitted callback = ADMITTED.poll(2, TimeUnit.MINUTES);
      assertThat(callback.messageId()).isEqualTo(acknowledgement.path("messageId").asString());
      assertThat(Json.write(callback.admission()))
          .isEqualTo(acknowledgement.path("admission").toString());
    }
  }

  private static JsonNode send(String port, String session, String text, int status)
      throws Exception {
    var request =
        HttpRequest.newBuilder(
                URI.create(
                    "http://127.0.0.1:%s/api/v1/sessions/%s/messages".formatted(port, session)))
            .headers("Authorization", "Bearer " + TOKEN, "Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString(Json.write(Map.of("text", text))));
    try (var http = HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build()) {
      HttpResponse<String> response =
          http.send(request.build(), HttpResponse.BodyHandlers.ofString());
      assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
      return Json.MAPPER.readTree(response.body());
    }
  }
}
