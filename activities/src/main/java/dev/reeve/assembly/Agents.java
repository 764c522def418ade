package dev.reeve.assembly;

import dev.reeve.agent.harness.Harness;
import dev.reeve.agent.harness.StructuredAnswers;
import dev.reeve.agent.prefix.Prefixes;
import dev.reeve.agent.tool.LongOutputs;
import dev.reeve.agent.tool.ToolCalls;
import dev.reeve.agent.tool.Toolboxes;
import dev.reeve.agent.turn.Fallbacks;
import dev.reeve.agent.turn.TurnDriver;
import dev.reeve.agent.turn.TurnExits;
import dev.reeve.agent.turn.TurnSetup;
import dev.reeve.base.config.Config;
import dev.reeve.govern.gate.Gate;
import dev.reeve.govern.gate.HostGate;
import dev.reeve.govern.gate.Questions;
import dev.reeve.govern.policy.Confinement;
import dev.reeve.govern.policy.Policy;
import dev.reeve.govern.policy.Restriction;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/** Wires the gate, the features and the harness into the driver of turns. */
record Agents(TurnDriver driver, Supplier<Prefixes> prefixes) {
  /**
   * {@code others} need nothing that is made here. Their order is that of their tools and hooks.
   */
  static Agents wire(
      Foundation foundation,
      WorkspaceFeature workspaces,
      SecretsFeature secrets,
      BrainFeature brain,
      MemoryFeature memory,
      List<Feature> others,
      Clock clock) {
    Resources resources = foundation.resources();
    Records records = foundation.records();
    Config config = resources.config();

    var policy = new Policy(config.policy());
    var questions =
        new Questions(
            foundation.connections().database(),
            foundation.connections().bus(),
            clock,
            config.timing().connectionWait());
    var hosts = new HostGate(policy, records.grants(), records.cards(), questions);
    var gate = new Gate(policy, records.grants(), questions, hosts);
    var toolCalls =
        new ToolCalls(
            gate, new LongOutputs(records.artifacts()), workspaces.changedFiles(), secrets::redact);

    var tools = new ToolsFeature(foundation, secrets.egress());
    var builds = new BuildsFeature(foundation);
    List<Feature> features = new ArrayList<>(List.of(workspaces, tools, builds, secrets));
    features.addAll(others);
    features.add(brain.inTurns(toolCalls));
    features.add(TrialsFeature.inTurns(config));
    features.add(new PullRequestFeature(foundation, toolCalls, tools, secrets));
    features.add(memory.over(tools));
    all(features, Feature::furnishers).forEach(resources.jails()::furnishWith);

    Map<String, Function<String, Restriction>> fences = new HashMap<>();
    features.forEach(feature -> fences.putAll(feature.fences()));
    var toolboxes = new Toolboxes(all(features, Feature::tools), resources.mcp());
    Harness harness =
        new Fallbacks(
            new StructuredAnswers(
                VendorsFeature.harnesses(
                    foundation, secrets, toolboxes, toolCalls, brain.brains())),
            records.breakers());
    for (Feature feature : features) {
      harness = feature.around(harness, toolboxes, toolCalls);
    }
    var driver =
        new TurnDriver(
            records.journal(),
            new TurnSetup(
                brain.brains(),
                records.blobs(),
                resources.models(),
                resources.runtimeChoice(),
                records::modelCalls,
                foundation.workplaces(),
                config.policy(),
                new Confinement(fences),
                builds::registries),
            harness,
            new TurnExits(
                records.outbox(),
                questions,
                workspaces.changedFiles(),
                foundation.workplaces(),
                records.pause()),
            resources.jails(),
            records.artifacts(),
            all(features, Feature::hooks));
    return new Agents(
        driver, PrefixFeature.wire(foundation, secrets, toolboxes, memory.briefing()));
  }

  private static <T> List<T> all(List<Feature> features, Function<Feature, List<T>> part) {
    return features.stream().flatMap(feature -> part.apply(feature).stream()).toList();
  }
}
