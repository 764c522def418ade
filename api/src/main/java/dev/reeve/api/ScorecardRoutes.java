package dev.reeve.api;

import static java.util.Objects.requireNonNullElse;

import com.google.common.net.InetAddresses;
import dev.reeve.assembly.Reeve;
import dev.reeve.automation.trial.Benchmarks;
import dev.reeve.automation.trial.Comparison;
import dev.reeve.automation.trial.Comparisons;
import dev.reeve.automation.trial.Request;
import dev.reeve.automation.trial.Scorecard;
import dev.reeve.automation.trial.Subject;
import dev.reeve.base.config.Config;
import dev.reeve.base.config.RuntimeChain;
import dev.reeve.base.db.Page;
import dev.reeve.base.db.Paging;
import dev.reeve.base.failure.Failure;
import dev.reeve.resource.brain.Role;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.JsonNode;

@RestController
@RequestMapping(ApiConfiguration.V1)
@Tag(name = "Evaluation")
final class ScorecardRoutes {
  /** With a scenario it is an A/B, and with a skill the foundry's trial of it. */
  record NewComparison(
      @Nullable String benchmark,
      @Nullable String source,
      @Nullable String scenario,
      @Nullable List<String> seen,
      @Nullable String skill,
      @Schema(implementation = Map.class) @Nullable JsonNode fixtures,
      @Nullable Boolean canary,
      @Nullable String project,
      @Nullable String incumbent,
      @Nullable String candidate,
      @Nullable String runtime,
      @Nullable Boolean live) {}

  private static final int LONGEST_NAME = 200;
  private static final int MOST_SEEN = 1_000;

  private final Reeve reeve;
  private final Comparisons comparisons;

  ScorecardRoutes(Reeve reeve) {
    this.reeve = reeve;
    comparisons = reeve.trials().comparisons();
  }

  @GetMapping("/benchmarks")
  @Operation(summary = "List the benchmarks")
  Page<Benchmarks.Entry> listBenchmarks(
      @RequestParam(required = false) @Nullable Long cursor,
      @RequestParam(required = false) @Nullable Integer limit) {
    return Paging.of(cursor, limit).slice(reeve.trials().benchmarks().list());
  }

  @PostMapping("/scorecards")
  @ResponseStatus(HttpStatus.ACCEPTED)
  @Operation(summary = "Start the trials of one revision, or of two in pairs")
  Comparison startComparison(
      @RequestBody NewComparison body,
      @RequestHeader(name = "Idempotency-Key", required = false) @Nullable String key)
      throws InterruptedException {
    Subject subject = subject(body);
    String runtime = Fields.text("runtime", body.runtime(), 1_000);
    return comparisons.start(
        new Request(
            key == null ? null : "api " + Fields.text("Idempotency-Key", key, LONGEST_NAME),
            Boolean.TRUE.equals(body.canary()) ? new Subject.Canary(subject) : subject,
            Fields.text("project", body.project(), LONGEST_NAME),
            Fields.text("incumbent", body.incumbent(), LONGEST_NAME),
            Fields.text("candidate", body.candidate(), LONGEST_NAME),
            runtime,
            null),
        role -> checkRuntime(role, runtime, Boolean.TRUE.equals(body.live())));
  }

  @GetMapping("/scorecards")
  @Operation(summary = "List scorecards, newest first")
  Page<Comparison> listScorecards(
      @RequestParam(required = false) @Nullable Long cursor,
      @RequestParam(required = false) @Nullable Integer limit) {
    return comparisons.list(Paging.of(cursor, limit));
  }

  @GetMapping("/scorecards/{id}")
  @Operation(summary = "Show a scorecard with its pairs")
  Scorecard getScorecard(@PathVariable String id) {
    return comparisons.scorecard(id);
  }

  @PostMapping("/scorecards/{id}/cancel")
  @Operation(summary = "Stop a scorecard's trials")
  Comparison cancelComparison(@PathVariable String id) {
    return comparisons.cancel(id);
  }

  private static Subject subject(NewComparison body) {
    boolean isBenchmark = body.benchmark() != null || body.source() != null;
    boolean isHistory = body.scenario() != null || body.seen() != null;
    boolean isFoundry = body.skill() != null || body.fixtures() != null;
    if (Stream.of(isBenchmark, isHistory, isFoundry).filter(given -> given).count() > 1) {
      throw Failure.invalid("invalid_request", "Give only one of benchmark, scenario and skill.");
    }
    if (isHistory) {
      List<String> seen = requireNonNullElse(body.seen(), List.of());
      if (seen.size() > MOST_SEEN) {
        throw Failure.tooLarge("too_many_runs", "seen lists at most " + MOST_SEEN + " runs.");
      }
      seen.forEach(run -> Fields.required("seen", Fields.text("seen", run, LONGEST_NAME)));
      return new Subject.History(Fields.required("scenario", body.scenario()), seen);
    }
    return isFoundry
        ? new Subject.Fixtures(
            Fields.required("skill", Fields.text("skill", body.skill(), LONGEST_NAME)),
            Fields.required("fixtures", body.fixtures()),
            null)
        : new Subject.Benchmark(
            requireNonNullElse(
                body.benchmark(), body.source() == null ? Benchmarks.BUILT_IN : "unnamed"),
            body.source(),
            null);
  }

  /** Dozens of trials cost money, so a provider off this machine must be asked for. */
  private void checkRuntime(Role role, @Nullable String runtime, boolean live) {
    for (RuntimeChain.Link link : reeve.resources().runtimeChoice().of(role, runtime).links()) {
      Config.Provider provider = reeve.resources().config().providers().get(link.provider());
      if (!live && (provider == null || !isLoopback(provider.baseUrl().getHost()))) {
        throw Failure.invalid(
            "live_model",
            "%s is a live model, and its trials may cost money. Use `reeve eval live`, or send \"live\": true."
                .formatted(link));
      }
    }
  }

  private static boolean isLoopback(String host) {
    return host.equals("localhost")
        || (InetAddresses.isUriInetAddress(host)
            && InetAddresses.forUriString(host).isLoopbackAddress());
  }
}
