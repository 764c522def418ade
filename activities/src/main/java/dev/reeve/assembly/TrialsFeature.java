package dev.reeve.assembly;

import dev.reeve.agent.tool.Furnisher;
import dev.reeve.automation.improve.Advisers;
import dev.reeve.automation.scenario.IsolatedRuns;
import dev.reeve.automation.trial.Benchmarks;
import dev.reeve.automation.trial.Checker;
import dev.reeve.automation.trial.ComparisonTasks;
import dev.reeve.automation.trial.ComparisonWorkflows;
import dev.reeve.automation.trial.Comparisons;
import dev.reeve.automation.trial.Grader;
import dev.reeve.automation.trial.HeldOut;
import dev.reeve.automation.trial.Launcher;
import dev.reeve.automation.trial.Origins;
import dev.reeve.automation.trial.Planning;
import dev.reeve.automation.trial.TrialFence;
import dev.reeve.base.blob.Blobs;
import dev.reeve.base.config.Config;
import dev.reeve.base.db.Database;
import dev.reeve.govern.policy.Restriction;
import dev.reeve.record.outbox.Outbox;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Trials and their scorecards. */
public record TrialsFeature(
    Comparisons comparisons,
    Benchmarks benchmarks,
    ComparisonWorkflows workflows,
    ComparisonTasks activities) {

  static TrialsFeature wire(Foundation foundation, BrainFeature brain, ScenariosFeature scenarios) {
    Resources resources = foundation.resources();
    Database database = foundation.connections().database();
    Outbox outbox = foundation.records().outbox();
    Blobs blobs = foundation.records().blobs();
    var origins =
        new Origins(
            foundation.projects(),
            foundation.projectHosts(),
            foundation.cluster().errands(),
            WorkspaceFeature.git(foundation));
    var benchmarks = new Benchmarks(resources.site().brain());
    var heldOut = new HeldOut(database, origins);
    var comparisons =
        new Comparisons(
            database,
            outbox,
            new Planning(benchmarks, heldOut, scenarios.isolatedRuns(), brain.brains(), blobs));
    var workflows =
        new ComparisonWorkflows(foundation.connections().temporal(), database, comparisons);
    outbox.route(Comparisons.BEGIN, workflows::recover);
    outbox.route(
        Comparisons.STOP_RUN,
        run -> IsolatedRuns.find(database.sql(), run).ifPresent(_ -> scenarios.runs().stop(run)));
    var checker = new Checker(resources.jails(), foundation.workplaces());
    return new TrialsFeature(
        comparisons,
        benchmarks,
        workflows,
        new ComparisonTasks(
            database,
            comparisons,
            new Launcher(
                database,
                outbox,
                blobs,
                scenarios.isolatedRuns(),
                checker,
                origins,
                foundation.cluster().placements()),
            new Grader(database, blobs, checker, brain.brains(), resources.config().sandbox()),
            scenarios.runs(),
            foundation.records().pause()));
  }

  static Feature inTurns(Config config) {
    return new Feature() {
      @Override
      public List<Furnisher> furnishers() {
        return List.of(
            TrialFence.covers(
                config.sandbox().writable(), Set.of(TrialFence.KIND, Advisers.FENCE)));
      }

      @Override
      public Map<String, Function<String, Restriction>> fences() {
        return Map.of(TrialFence.KIND, TrialFence::parse);
      }
    };
  }
}
