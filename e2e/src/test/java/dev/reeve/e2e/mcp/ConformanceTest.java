package dev.reeve.e2e.mcp;

import static java.util.stream.Collectors.partitioningBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Size;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.SharedReeve;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * The official client scenarios, in turns of a running Reeve. docs/mcp.md explains the failures.
 */
@Tag("mcp")
@ExtendWith(SharedReeve.class)
class ConformanceTest {
  private static final Pattern VERDICT = Pattern.compile("(?m)^([✓✗]) (\\S+): \\d+ passed");

  /** It times a wait, which the other scenarios of a suite stretch, so it is judged alone. */
  private static final String TIMED = "sse-retry";

  /** A busy machine can make the client later than the scenario allows. */
  private static final int TIMED_TRIES = 5;

  private record Results(List<String> passed, List<String> failed, Map<String, String> outcomes) {}

  @Test
  void theCoreScenariosAndTheAuthSuitePass(Reeve reeve) throws IOException {
    Results results = suite(reeve, "stable", Size.of("core", "all"));

    assertThat(results.failed())
        .as("%s", results.outcomes())
        .isSubsetOf(
            TIMED,
            "auth/2025-03-26-oauth-metadata-backcompat",
            "auth/2025-03-26-oauth-endpoint-fallback",
            "auth/cross-app-access-complete-flow");
    assertThat(results.passed())
        .contains("initialize", "tools_call", "elicitation-sep1034-client-defaults");
    assertThat(results.passed())
        .filteredOn(
            name -> name.matches("auth/(metadata-|basic-cimd|scope-|token-endpoint|pre-reg).*"))
        .hasSize(14);
    assertThat(results.outcomes().get("tools_call")).contains("is 5");
  }

  @Test
  @Tag("full")
  void aBrokenStreamIsTakenUpWhenTheServerAsks(Reeve reeve) throws IOException {
    try (var client = new ConformanceClient(reeve)) {
      assertThat(
              Stream.generate(() -> run(reeve, client, "stable", "--scenario", TIMED))
                  .limit(TIMED_TRIES)
                  .anyMatch(report -> report.contains("Passed: 3/3")))
          .as("%s passes in one of %d tries", TIMED, TIMED_TRIES)
          .isTrue();
      assertThat(client.outcomes().get(TIMED)).contains("completed successfully");
    }
  }

  @Test
  void theIssuerScenariosAndTheModernGenerationPass(Reeve reeve) throws IOException {
    Results results = suite(reeve, "next", Size.of("draft", "all"));

    assertThat(results.failed())
        .as("%s", results.outcomes())
        .isSubsetOf(
            TIMED,
            "request-metadata",
            "http-custom-headers",
            "json-schema-2020-12-preservation",
            "auth/2025-03-26-oauth-endpoint-fallback",
            "auth/dpop",
            "auth/dpop-nonce",
            "auth/enterprise-managed-authorization",
            "auth/wif-jwt-bearer");
    assertThat(results.passed()).filteredOn(name -> name.startsWith("auth/iss-")).hasSize(6);
    assertThat(results.outcomes().get("auth/iss-supported")).endsWith("[test]");
    assertThat(results.outcomes().get("auth/iss-wrong-issuer")).contains("oauth_wrong_issuer");
  }

  private static Results suite(Reeve reeve, String version, String suite) throws IOException {
    try (var client = new ConformanceClient(reeve)) {
      Map<Boolean, List<String>> byPassing =
          VERDICT
              .matcher(run(reeve, client, version, "--suite", suite))
              .results()
              .collect(
                  partitioningBy(
                      verdict -> verdict.group(1).equals("✓"),
                      Collectors.mapping(verdict -> verdict.group(2), Collectors.toList())));
      return new Results(byPassing.get(true), byPassing.get(false), client.outcomes());
    }
  }

  private static String run(
      Reeve reeve, ConformanceClient client, String version, String option, String value) {
    String program = Peers.MODULES.resolve("conformance-" + version + "/dist/index.js").toString();
    var exit =
        reeve
            .machine()
            .start(
                Peers.node(
                    program,
                    "client",
                    "--command",
                    client.command(),
                    option,
                    value,
                    "--timeout",
                    "100000"))
            .finish();
    return exit.out() + exit.err();
  }
}
