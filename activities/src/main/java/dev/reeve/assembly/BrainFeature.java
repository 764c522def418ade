package dev.reeve.assembly;

import dev.reeve.agent.brain.BrainMounts;
import dev.reeve.agent.brain.Outputs;
import dev.reeve.agent.brain.ProposalHook;
import dev.reeve.agent.brain.ReadArtifactTool;
import dev.reeve.agent.tool.Furnisher;
import dev.reeve.agent.tool.Tool;
import dev.reeve.agent.tool.ToolCalls;
import dev.reeve.agent.turn.TurnHook;
import dev.reeve.base.failure.Failure;
import dev.reeve.record.session.RoleCheck;
import dev.reeve.resource.brain.Role;
import dev.reeve.resource.revision.Candidates;
import dev.reeve.resource.revision.Proposals;
import dev.reeve.resource.revision.Repository;
import dev.reeve.resource.revision.Revisions;
import dev.reeve.resource.revision.Sync;
import dev.reeve.resource.revision.TurnBrains;
import dev.reeve.resource.revision.Upstream;
import dev.reeve.resource.revision.Writes;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The brain's rungs, its sync and its revisions, and the artifacts that sessions read. */
public final class BrainFeature {
  private final Records records;
  private final TurnBrains brains;
  private final Revisions revisions;
  private final Writes writes;
  private final Sync sync;
  private final Proposals proposals;
  private final Candidates candidates;
  private final Outputs outputs;

  BrainFeature(Foundation foundation, Repository repository) {
    Resources resources = foundation.resources();
    Site site = resources.site();
    records = foundation.records();
    // No project's name starts with a dot.
    var upstream =
        new Upstream(repository, resources.forges(), site.home().resolve("mirrors/.brain"));
    brains = new TurnBrains(resources.brain(), repository, site.home().resolve("revisions"));
    revisions = new Revisions(repository, resources.brain().surface(), foundation.projects());
    writes = new Writes(foundation.connections().database());
    sync =
        new Sync(
            repository,
            resources.brain().surface(),
            upstream,
            writes,
            records.leases(),
            foundation.connections().bus());
    proposals = new Proposals(repository, upstream, sync);
    candidates =
        new Candidates(
            repository, resources.brain().surface(), upstream, sync, foundation.projects());
    outputs = new Outputs(records.artifacts(), records.sessions());
  }

  public Revisions revisions() {
    return revisions;
  }

  public Writes writes() {
    return writes;
  }

  public Sync sync() {
    return sync;
  }

  TurnBrains brains() {
    return brains;
  }

  Proposals proposals() {
    return proposals;
  }

  Candidates candidates() {
    return candidates;
  }

  Outputs outputs() {
    return outputs;
  }

  /** A role that the head has lost or broken still serves a project pinned to before that. */
  RoleCheck roleCheck(BiConsumer<Role, @Nullable String> checkRuntime) {
    return new RoleCheck() {
      @Override
      public void require(String role, @Nullable String runtime) {
        checkRuntime.accept(brains.running().role(role), runtime);
      }

      @Override
      public void require(String role, @Nullable String runtime, Supplier<Optional<String>> pin) {
        try {
          require(role, runtime);
        } catch (Failure atTheHead) {
          checkRuntime.accept(
              brains.at(pin.get().orElseThrow(() -> atTheHead)).role(role), runtime);
        }
      }
    };
  }

  Feature inTurns(ToolCalls toolCalls) {
    return new Feature() {
      @Override
      public List<Tool> tools() {
        return List.of(new ReadArtifactTool(records.artifacts()));
      }

      @Override
      public List<Furnisher> furnishers() {
        return List.of(new BrainMounts(brains.running()));
      }

      @Override
      public List<TurnHook> hooks() {
        return List.of(new ProposalHook(proposals, toolCalls), outputs);
      }
    };
  }
}
