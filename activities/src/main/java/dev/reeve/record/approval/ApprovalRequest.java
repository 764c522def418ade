package dev.reeve.record.approval;

import dev.reeve.base.blob.Digests;
import dev.reeve.base.json.Json;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a person is asked.
 *
 * @param subject all that they approve, as they read it
 * @param hosts the destinations in the subject, which a lasting approval grants one by one
 * @param reason why they are asked, in the words of the first to ask
 * @param choices the answers that a question suggests
 */
public record ApprovalRequest(
    Kind kind,
    String subject,
    @Nullable String scenario,
    List<String> capabilities,
    List<String> hosts,
    String reason,
    List<String> choices) {
  /** What sort of answer is wanted. */
  public enum Kind {
    ACTION,
    REPEAT,
    HOST,
    REGISTRIES,
    QUESTION,
    SIGN_OFF,
    BUDGET,
    LOOP,
    OAUTH_CONSENT
  }

  public ApprovalRequest {
    capabilities = capabilities.stream().sorted().toList();
    hosts = hosts.stream().sorted().distinct().toList();
    choices = Objects.requireNonNullElse(choices, List.of());
  }

  public ApprovalRequest(
      Kind kind,
      String subject,
      @Nullable String scenario,
      List<String> capabilities,
      List<String> hosts,
      String reason) {
    this(kind, subject, scenario, capabilities, hosts, reason, List.of());
  }

  /** Who asks and why are left out, so that all who need the same thing share one card. */
  String dedupKey() {
    return Digests.of(Json.write(Arrays.asList(kind, subject, scenario, capabilities)));
  }
}
