package dev.reeve.assembly;

import static java.util.stream.Collectors.toMap;

import com.google.common.base.Suppliers;
import dev.reeve.agent.claude.Claude;
import dev.reeve.agent.codex.Codex;
import dev.reeve.agent.harness.Harness;
import dev.reeve.agent.harness.Harnesses;
import dev.reeve.agent.harness.NativeHarness;
import dev.reeve.agent.opencode.OpenCode;
import dev.reeve.agent.runner.RunnerHarness;
import dev.reeve.agent.tool.ToolCalls;
import dev.reeve.agent.tool.Toolboxes;
import dev.reeve.agent.vendor.Arrivals;
import dev.reeve.agent.vendor.Conversations;
import dev.reeve.agent.vendor.Launcher;
import dev.reeve.agent.vendor.States;
import dev.reeve.agent.vendor.Vendor;
import dev.reeve.agent.vendor.VendorHarness;
import dev.reeve.base.config.Config;
import dev.reeve.resource.program.Programs;
import dev.reeve.resource.revision.TurnBrains;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Wires the harnesses. None but the native one is loaded until a turn names it. */
final class VendorsFeature {
  private VendorsFeature() {}

  static List<Vendor> vendors(Programs programs) {
    return List.of(new Claude(), new Codex(programs), new OpenCode());
  }

  static Launcher launcher(Resources resources, SecretsFeature secrets) {
    return new Launcher(
        resources.programs(),
        resources.models(),
        resources.jails(),
        secrets.egress(),
        secrets::redact);
  }

  static Harness harnesses(
      Foundation foundation,
      SecretsFeature secrets,
      Toolboxes toolboxes,
      ToolCalls toolCalls,
      TurnBrains brains) {
    Supplier<Map<String, Harness>> byName =
        Suppliers.memoize(() -> ofVendors(foundation, secrets, toolboxes, toolCalls));
    return new Harnesses(
        new NativeHarness(foundation.resources().models(), toolboxes, toolCalls),
        name ->
            name.equals(RunnerHarness.NAME)
                ? runner(foundation.resources(), secrets, toolboxes, toolCalls, brains)
                : byName.get().get(name));
  }

  private static Harness runner(
      Resources resources,
      SecretsFeature secrets,
      Toolboxes toolboxes,
      ToolCalls toolCalls,
      TurnBrains brains) {
    return new RunnerHarness(
        resources.models(),
        toolboxes,
        toolCalls,
        resources.jails(),
        brains,
        secrets::redact,
        resources.config().timing().harnessSilence());
  }

  private static Map<String, Harness> ofVendors(
      Foundation foundation, SecretsFeature secrets, Toolboxes toolboxes, ToolCalls toolCalls) {
    Config.Timing timing = foundation.resources().config().timing();
    Launcher launcher = launcher(foundation.resources(), secrets);
    var states = new States(foundation.connections().database());
    var arrivals = new Arrivals(foundation.connections().bus(), foundation.records().inbox());
    var shared =
        new VendorHarness.Shared(
            toolboxes,
            toolCalls,
            launcher,
            new Conversations(launcher, states, arrivals, timing.harnessWarm()),
            timing.harnessSilence());
    return vendors(foundation.resources().programs()).stream()
        .collect(toMap(Vendor::name, vendor -> new VendorHarness(vendor, shared)));
  }
}
