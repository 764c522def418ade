package dev.reeve.e2e.release;

import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.OwnPorts;
import dev.reeve.e2e.base.Unchecked;
import dev.reeve.e2e.control.TemporalProxy;
import dev.reeve.e2e.rig.Launcher;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.stack.EmbeddedStack;
import dev.reeve.stack.Home;
import dev.reeve.stack.Server;
import dev.reeve.stack.fixture.TestServers;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.GrpcSslContexts;
import io.grpc.netty.shaded.io.netty.handler.ssl.ClientAuth;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** PostgreSQL and Redis speak TLS themselves. Temporal's development server has it in front. */
@Tag("release")
@Tag("full")
class SecuredServersTest {
  private static final String KEY = "dummy-temporal-key";
  private static final String CERTIFICATES =
      """
      cd "$1"; umask 077
      make() { "$0" req -x509 -newkey rsa:2048 -nodes -days 2 -subj "/CN=$1" -keyout "$1.key" -out "$1.pem" "${@:2}"; }
      make ca; make stranger
      make server -CA ca.pem -CAkey ca.key -addext subjectAltName=IP:127.0.0.1,DNS:temporal.test
      make client -CA ca.pem -CAkey ca.key
      """;

  @AutoClose private final Reeve reeve = new Reeve();
  private final Path files = reeve.machine().newDirectory();
  private final String redisPort = Integer.toString(OwnPorts.next());

  @Test
  void aTurnRunsWithEveryServerBehindTlsAndWrongSettingsAreNamed() throws SQLException {
    String openssl = Launcher.tools().program("openssl").toString();
    reeve.machine().run("bash", "-ec", CERTIFICATES, openssl, files.toString()).expect(0);
    Home data = Home.at(reeve.machine().newDirectory());
    try (var postgres = EmbeddedStack.start(data, Launcher.tools(), Set.of(Server.POSTGRES));
        var temporal = securedTemporal()) {
      var environment = reeve.machine().environment();
      environment.put("REEVE_POSTGRES_URL", secured(postgres.postgresUrl()));
      environment.put("REEVE_REDIS_URL", securedRedis());
      environment.put("REEVE_TEMPORAL_ADDRESS", temporal.address());
      environment.put("TEMPORAL_KEY", "wrong");
      configure("ca", "default");
      assertThat(reeve.run("up").err()).contains("refuses the credentials");
      environment.put("TEMPORAL_KEY", KEY);
      configure("stranger", "default");
      assertThat(reeve.run("up").err()).contains("fails TLS");
      configure("ca", "absent");
      assertThat(reeve.run("up").err()).contains("has no namespace absent");

      configure("ca", "default");
      reeve.up();

      assertThat(reeve.session(reeve.provider().script(say("Safe."))).complete("Hello."))
          .isEqualTo("Safe.");
      assertThat(redis("client", "list")).contains("Lettuce");
      reeve.server().close();
    }
  }

  private void configure(String authority, String namespace) {
    reeve.configure(
        """
        servers:
          redis-ca: %1$s/ca.pem
          temporal-namespace: %3$s
          temporal-api-key-env: TEMPORAL_KEY
          temporal-tls: { ca: %1$s/%2$s.pem, cert: %1$s/client.pem, key: %1$s/client.key, server-name: temporal.test }
        """
            .formatted(files, authority, namespace));
  }

  private String secured(String url) throws SQLException {
    try (var connection = DriverManager.getConnection(url);
        var statement = connection.createStatement()) {
      statement.execute("alter system set ssl_cert_file = '" + files + "/server.pem'");
      statement.execute("alter system set ssl_key_file = '" + files + "/server.key'");
      statement.execute("alter system set ssl = on");
      statement.execute("select pg_reload_conf()");
    }
    return url.replace("sslmode=disable", "sslmode=verify-full&sslrootcert=" + files + "/ca.pem");
  }

  private String securedRedis() {
    reeve
        .machine()
        .start(
            List.of(
                Launcher.tools().program("redis-server").toString(),
                "--bind",
                "127.0.0.1",
                "--port",
                "0",
                "--save",
                "",
                "--tls-port",
                redisPort,
                "--tls-cert-file",
                files + "/server.pem",
                "--tls-key-file",
                files + "/server.key",
                "--tls-auth-clients",
                "no"))
        .awaitOutput("Ready to accept");
    return "rediss://127.0.0.1:" + redisPort;
  }

  private String redis(String command, String argument) {
    String cli = Launcher.tools().program("redis-cli").toString();
    return reeve
        .machine()
        .run(cli, "--tls", "--cacert", files + "/ca.pem", "-p", redisPort, command, argument)
        .expect(0);
  }

  /** It wants both a client's certificate and the key. */
  private TemporalProxy securedTemporal() {
    var tls =
        Unchecked.get(
            GrpcSslContexts.forServer(
                        files.resolve("server.pem").toFile(), files.resolve("server.key").toFile())
                    .trustManager(files.resolve("ca.pem").toFile())
                    .clientAuth(ClientAuth.REQUIRE)
                ::build);
    var header = Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER);
    var doorman =
        new ServerInterceptor() {
          @Override
          public <Q, A> ServerCall.Listener<Q> interceptCall(
              ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
            if (("Bearer " + KEY).equals(headers.get(header))) {
              return next.startCall(call, headers);
            }
            call.close(Status.UNAUTHENTICATED, new Metadata());
            return new ServerCall.Listener<>() {};
          }
        };
    return new TemporalProxy(
        TestServers.shared().temporalAddress(), front -> front.sslContext(tls).intercept(doorman));
  }
}
