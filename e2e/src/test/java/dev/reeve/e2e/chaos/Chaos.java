package dev.reeve.e2e.chaos;

import static dev.reeve.e2e.chaos.Violations.Kind.EFFECT_DOUBLED;
import static dev.reeve.e2e.chaos.Violations.Kind.PROCESS_DIED;
import static dev.reeve.e2e.chaos.Violations.Kind.PROCESS_LEFT;
import static dev.reeve.e2e.chaos.Violations.Kind.STUCK;

import com.google.common.util.concurrent.RateLimiter;
import dev.reeve.e2e.rig.Proc;
import dev.reeve.e2e.rig.Reeve;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One run: users work and faults strike until the plan is used up, and then all is audited. */
final class Chaos {

  private final Cluster cluster;
  private final Stage stage;
  private final Violations violations = new Violations();
  private final Crew crew = new Crew();

  private Chaos(Plan plan, Cluster cluster) {
    this.cluster = cluster;
    Reeve reeve = cluster.reeve;
    var agent = new Agent(reeve, plan);
    reeve
        .machine()
        .write(
            reeve.home().resolve("brain/scenarios/chaos.yaml"),
            User.PIPELINE.formatted(agent.role(), agent.command("$EFFECT")));
    stage = new Stage(plan, new Client(cluster), agent, crew, new Expected(), violations);
  }

  static List<Violations.Violation> run(Plan plan, Cluster cluster) throws InterruptedException {
    System.out.println("Chaos: " + plan);
    var chaos = new Chaos(plan, cluster);
    chaos.run();
    return chaos.violations.all();
  }

  private void run() throws InterruptedException {
    var quota = new Quota(stage.plan());
    var faults = new Faults(stage, cluster, quota);
    List<User> users =
        IntStream.range(0, stage.plan().users())
            .mapToObj(number -> new User(stage, quota, number, stage.agent().newWorkspace()))
            .toList();
    try (crew;
        var approving = new Crew()) {
      var approver = new Approver(stage);
      approving.start(() ->
          Crew.await(() -> {
            approver.lookForCards();
            return false;
          }));
      users.forEach(user -> crew.start(user::work));
      crew.start(faults::deal);
      // Each look reads every effect so far.
      RateLimiter looks = RateLimiter.create(0.5);
      Crew.await(() -> {
        if (looks.tryAcquire()) {
          Audit.checkNothingDoubled(stage);
        }
        return violations.has(EFFECT_DOUBLED)
            || approving.isDone()
            || crew.isDone()
            || crew.standsStill();
      });
      if (violations.has(EFFECT_DOUBLED)) {
        return;
      }
      violations.unless(
          crew.isDone() || !crew.standsStill(),
          STUCK,
          "Users still wait for %s",
          users.stream().map(User::waitingFor).toList());
    }
    Crew.await(() -> crew.standsStill() || isAtRest());
    checkProcesses();
    if (!violations.has(PROCESS_DIED)) {
      Audit.checkNothingDoubled(stage);
      System.out.printf("Chaos: %d faults, %s%n", faults.struck(), new Audit(stage).run());
    }
  }

  /** The steps of a pipeline that was stopped may take a moment longer than it does. */
  private boolean isAtRest() {
    return stage.agent().stragglers().isEmpty()
        && Stream.of(
                "/sessions?status=running", "/sessions?status=waiting", "/approvals?status=pending")
            .allMatch(path -> stage.client().list(path).isEmpty());
  }

  private void checkProcesses() throws InterruptedException {
    // A step that was just stopped may have begun to build its jail since the last look.
    List<ProcessHandle> left = new ArrayList<>(stage.agent().stragglers());
    Crew.await(() -> {
      left.removeIf(process -> !Proc.isRunning(process));
      return left.isEmpty() || crew.standsStill();
    });
    violations.unless(left.isEmpty(), PROCESS_LEFT, "%s", left.stream().map(Proc::name).toList());
    for (Node node : cluster.nodes()) {
      violations.unless(node.command().process().isAlive(), PROCESS_DIED, "%s", node);
    }
  }
}
