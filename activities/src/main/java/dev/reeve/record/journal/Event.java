package dev.reeve.record.journal;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.reeve.base.schema.OutputSchema;
import dev.reeve.record.action.ActionResult;
import dev.reeve.record.action.Verdict;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * What a journal records, in one vocabulary for every harness. The type name is the version: a
 * stored type may gain optional fields, and any other change needs a new name.
 */
public sealed interface Event {
  /**
   * The role's text is in the blob store under its digest, so an edit cannot reach a turn midway.
   *
   * @param revision the brain's commit, on which uncommitted edits lie unless it is pinned
   */
  @JsonTypeName("turn.started")
  record TurnStarted(
      String role,
      String roleDigest,
      String runtime,
      @Nullable String revision,
      @Nullable Boolean pinned)
      implements Event {
    public TurnStarted(String role, String roleDigest, String runtime) {
      this(role, roleDigest, runtime, null, null);
    }
  }

  /** The turn goes on with another of its runtimes. */
  @JsonTypeName("runtime.switched")
  record RuntimeSwitched(String from, String to, String reason) implements Event {}

  /** The turn waits with no card: until an instant, or else until agents are resumed. */
  @JsonTypeName("turn.resting")
  record TurnResting(String reason, @Nullable Instant until) implements Event {}

  /** The turn took the stored message whose place in the session's order is {@code input}. */
  @JsonTypeName("message.received")
  record MessageReceived(String messageId, long input, String text, @Nullable JsonNode outputSchema)
      implements Event {
    public MessageReceived(String messageId, long input, String text) {
      this(messageId, input, text, null);
    }

    /** What the model reads. */
    public String worded() {
      return outputSchema == null ? text : text + "\n\n" + OutputSchema.instruction(outputSchema);
    }
  }

  /**
   * Only answers for the agent are conversation. The others are found again by their request's
   * digest.
   */
  @JsonTypeName("model.answered")
  record ModelAnswered(
      Purpose purpose,
      String runtime,
      String text,
      List<ToolCall> toolCalls,
      @Nullable String providerState,
      Usage usage,
      boolean truncated,
      @Nullable String requestDigest,
      @Nullable Served served)
      implements Event {
    public ModelAnswered(
        Purpose purpose,
        String runtime,
        String text,
        List<ToolCall> toolCalls,
        @Nullable String providerState,
        Usage usage,
        boolean truncated,
        @Nullable String requestDigest) {
      this(purpose, runtime, text, toolCalls, providerState, usage, truncated, requestDigest, null);
    }

    /** Who wanted the answer. */
    public enum Purpose {
      AGENT,
      POLICY,
      COMPACTION,
      RUNNER,
      PLANNER
    }
  }

  /** The digest is of the action's subject. */
  @JsonTypeName("action.started")
  record ActionStarted(String call, String tool, String summary, String digest, Verdict verdict)
      implements Event {}

  @JsonTypeName("action.denied")
  record ActionDenied(String call, String tool, String summary, Verdict verdict) implements Event {}

  /** {@code images} are the artifacts that hold its pictures, if it has any. */
  @JsonTypeName("action.finished")
  record ActionFinished(
      String call,
      ActionResult.Status status,
      String output,
      @Nullable String artifactId,
      @Nullable List<String> images)
      implements Event {
    public static ActionFinished of(String call, ActionResult result) {
      return new ActionFinished(call, result.status(), result.output(), null, null);
    }

    List<String> imageIds() {
      return images == null ? List.of() : images;
    }
  }

  /** Stored before the container's process runs. */
  @JsonTypeName("container.started")
  record ContainerStarted(String backend, String version, String image, String imageDigest)
      implements Event {}

  @JsonTypeName("connection.judged")
  record ConnectionJudged(String call, String host, int port, Verdict verdict) implements Event {}

  @JsonTypeName("approval.requested")
  record ApprovalRequested(
      String call, String approvalId, String summary, String digest, Verdict verdict)
      implements Event {}

  @JsonTypeName("approval.settled")
  record ApprovalSettled(
      String call,
      String approvalId,
      ApprovalSettled.Status status,
      @Nullable String decidedBy,
      @Nullable String reason,
      @Nullable String told)
      implements Event {
    /** With words for the model, which it reads before its next answer. */
    public ApprovalSettled telling(String note) {
      return new ApprovalSettled(call, approvalId, status, decidedBy, reason, note);
    }

    /** How the wait ended. */
    public enum Status {
      APPROVED,
      DENIED,
      EXPIRED,
      WITHDRAWN
    }
  }

  /** The digest names the snapshot from before the turn's first write. */
  @JsonTypeName("workspace.scanned")
  record WorkspaceScanned(String digest) implements Event {}

  /**
   * The summary stands in for every message before the sequence {@code keepFrom}. No event before
   * {@code replayFrom} is needed to go on.
   */
  @JsonTypeName("context.compacted")
  record ContextCompacted(String summary, long keepFrom, long replayFrom) implements Event {}

  /** Words of Reeve's own for the model, which it reads before its next answer. */
  @JsonTypeName("agent.told")
  record AgentTold(String text) implements Event {}

  /**
   * A request of a custom runner is about to be served.
   *
   * @param call a call of the runner's own, which joins the conversation
   * @param prompt words of the runner's own for the model
   */
  @JsonTypeName("runner.asked")
  record RunnerAsked(String kind, String digest, @Nullable ToolCall call, @Nullable String prompt)
      implements Event {}

  /**
   * All that a runner was sent for a request, as JSON text, to be sent again when it restarts.
   *
   * @param heard the sequence of the last words that it has been told
   */
  @JsonTypeName("runner.replied")
  record RunnerReplied(String kind, String digest, List<String> events, String reply, long heard)
      implements Event {}

  /** A final answer that the runner worded itself. */
  @JsonTypeName("runner.answered")
  record RunnerAnswered(String text) implements Event {}

  /** A plan gained a hop's accepted answer, or a person's words. */
  @JsonTypeName("plan.advanced")
  record PlanAdvanced(String step, JsonNode data) implements Event {}

  @JsonTypeName("notice")
  record Notice(String text) implements Event {}

  /** The changed files are null when they could not be listed, and the output without a schema. */
  @JsonTypeName("turn.ended")
  record TurnEnded(
      TurnEnded.Status status,
      @Nullable String text,
      @Nullable String error,
      @Nullable String errorCode,
      Usage usage,
      @Nullable List<FileChange> changedFiles,
      @Nullable JsonNode output)
      implements Event {
    public TurnEnded(
        TurnEnded.Status status,
        @Nullable String text,
        @Nullable String error,
        @Nullable String errorCode,
        Usage usage,
        @Nullable List<FileChange> changedFiles) {
      this(status, text, error, errorCode, usage, changedFiles, null);
    }

    /** How the turn ended. */
    public enum Status {
      COMPLETED,
      FAILED,
      STOPPED
    }
  }
}
