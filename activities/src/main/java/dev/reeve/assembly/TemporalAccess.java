package dev.reeve.assembly;

import com.google.common.base.Throwables;
import dev.reeve.base.config.ServerSettings;
import dev.reeve.base.failure.Failure;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.shaded.io.grpc.netty.GrpcSslContexts;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContext;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContextBuilder;
import io.temporal.api.workflowservice.v1.DescribeNamespaceRequest;
import io.temporal.client.WorkflowClient;
import io.temporal.serviceclient.WorkflowServiceStubsOptions;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** TLS and credentials for a Temporal of the operator's own. */
public record TemporalAccess(ServerSettings settings, Map<String, String> environment) {
  private static final Logger log = LoggerFactory.getLogger(TemporalAccess.class);

  /** Refuses settings that can never work. A server that is merely down may come back. */
  public WorkflowClient connect(String address, String namespace) {
    WorkflowClient client = Connections.temporal(options().setTarget(address), namespace);
    try {
      var _ =
          client
              .getWorkflowServiceStubs()
              .blockingStub()
              .withDeadlineAfter(20, TimeUnit.SECONDS)
              .describeNamespace(
                  DescribeNamespaceRequest.newBuilder().setNamespace(namespace).build());
    } catch (StatusRuntimeException e) {
      Status.Code code = e.getStatus().getCode();
      String cause = Throwables.getRootCause(e).getMessage();
      if (code == Status.Code.NOT_FOUND) {
        throw refusal(address, "has no namespace " + namespace + ". Create it first.");
      }
      if (code == Status.Code.UNAUTHENTICATED || code == Status.Code.PERMISSION_DENIED) {
        throw refusal(address, "refuses the credentials (%s). Check the API key.".formatted(cause));
      }
      if (Throwables.getCausalChain(e).stream().anyMatch(SSLException.class::isInstance)) {
        throw refusal(address, "fails TLS (%s). Check servers.temporal-tls.".formatted(cause));
      }
      log.warn(
          "Temporal at {} does not answer. Is it up, and does it want TLS? {}", address, cause);
    }
    return client;
  }

  private WorkflowServiceStubsOptions.Builder options() {
    var options = WorkflowServiceStubsOptions.newBuilder();
    ServerSettings.Tls tls = settings.temporalTls();
    if (tls != null) {
      options.setSslContext(context(tls));
      String name = tls.serverName();
      if (name != null) {
        options.setChannelInitializer(channel -> channel.overrideAuthority(name));
      }
    }
    String variable = settings.temporalKeyEnv();
    if (variable != null) {
      String key = environment.getOrDefault(variable, "").strip();
      if (key.isEmpty()) {
        throw Failure.invalid("missing_key", "Set " + variable + " to Temporal's API key.");
      }
      options.addApiKey(() -> key);
    }
    return options;
  }

  private static SslContext context(ServerSettings.Tls tls) {
    try {
      SslContextBuilder context = GrpcSslContexts.forClient();
      if (tls.ca() != null) {
        context.trustManager(tls.ca().toFile());
      }
      if (tls.cert() != null && tls.key() != null) {
        context.keyManager(tls.cert().toFile(), tls.key().toFile());
      }
      return context.build();
    } catch (SSLException | IllegalArgumentException e) {
      throw Failure.invalid(
          "invalid_config",
          "servers.temporal-tls: %s. The files must be PEM, and the key unencrypted PKCS #8."
              .formatted(e.getMessage()));
    }
  }

  private static Failure refusal(String address, String problem) {
    return Failure.invalid("temporal_refused", "Temporal at " + address + " " + problem);
  }

  @Override
  public String toString() {
    return settings.toString();
  }
}
