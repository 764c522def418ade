package dev.reeve.assembly;

import dev.reeve.agent.tool.Tool;
import dev.reeve.automation.improve.Advisers;
import dev.reeve.automation.improve.Course;
import dev.reeve.automation.improve.Drafting;
import dev.reeve.automation.improve.Evidence;
import dev.reeve.automation.improve.Guard;
import dev.reeve.automation.improve.ImproveTool;
import dev.reeve.automation.improve.ImprovementTasks;
import dev.reeve.automation.improve.ImprovementWorkflows;
import dev.reeve.automation.improve.Improvements;
import dev.reeve.automation.improve.Intake;
import dev.reeve.automation.improve.Judge;
import dev.reeve.automation.improve.Lessons;
import dev.reeve.automation.improve.Tasks;
import dev.reeve.automation.improve.Verdicts;
import dev.reeve.automation.marketplace.Canaries;
import dev.reeve.automation.marketplace.Installations;
import dev.reeve.automation.marketplace.Marketplace;
import dev.reeve.automation.marketplace.MarketplaceTool;
import dev.reeve.automation.marketplace.Shelf;
import dev.reeve.base.db.Database;
import dev.reeve.control.conversation.Exports;
import dev.reeve.govern.policy.Restriction;
import dev.reeve.record.session.Submission;
import dev.reeve.resource.memory.Memories;
import dev.reeve.resource.revision.Candidates;
import dev.reeve.workflows.improve.ImprovementActivities;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Improvements and the marketplace. */
public record ImprovementFeature(Intake intake, Course course, Installations installations)
    implements Feature {

  static ImprovementFeature wire(
      Foundation foundation,
      BrainFeature brain,
      Memories memories,
      ScenariosFeature scenarios,
      TrialsFeature trials,
      Consumer<Submission> submit) {
    Database database = foundation.connections().database();
    Records records = foundation.records();
    Site site = foundation.resources().site();
    Path git = site.tools().resolve("bin/git");
    Supplier<Guard> guards = () -> new Guard(git, site.brain());
    Candidates candidates = brain.candidates();
    var improvements = new Improvements(database, records.outbox());
    var lessons = new Lessons(database, memories);
    var tasks = new Tasks(records.artifacts(), candidates.commits(), lessons);
    var advisers = new Advisers(database, records.artifacts(), tasks, submit);
    var judge = new Judge(trials.comparisons(), trials.benchmarks(), scenarios.catalog(), advisers);
    var course =
        new Course(
            improvements,
            records.leases(),
            new Drafting(improvements, advisers, lessons, candidates, guards),
            judge,
            new Verdicts(improvements, judge, lessons, candidates, brain.proposals()));
    var evidence =
        new Evidence(
            database,
            records.artifacts(),
            records.sessions(),
            new Exports(records.journal()),
            scenarios.runs());
    var workflows = new ImprovementWorkflows(foundation.connections().temporal(), database, course);
    var shelf = new Shelf(git, site.home().resolve("marketplace"), records.leases());
    return new ImprovementFeature(
        new Intake(database, evidence, candidates, brain.brains(), judge, workflows),
        course,
        new Installations(
            database,
            new Marketplace(shelf, candidates),
            candidates,
            guards,
            new Canaries(trials.comparisons())));
  }

  public ImprovementActivities activities() {
    return new ImprovementTasks(course);
  }

  @Override
  public List<Tool> tools() {
    return List.of(new ImproveTool(intake, course), new MarketplaceTool(installations));
  }

  @Override
  public Map<String, Function<String, Restriction>> fences() {
    return Map.of(Advisers.FENCE, _ -> Advisers.READ_AND_THINK);
  }
}
