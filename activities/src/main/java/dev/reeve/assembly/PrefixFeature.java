package dev.reeve.assembly;

import com.google.common.base.Suppliers;
import dev.reeve.agent.memory.Briefing;
import dev.reeve.agent.prefix.Capture;
import dev.reeve.agent.prefix.Prefixes;
import dev.reeve.agent.tool.Toolboxes;
import dev.reeve.agent.vendor.CliQuestions;
import dev.reeve.agent.vendor.OneCall;
import java.util.function.Supplier;

/** What runs a CLI outside a turn: the prefix report, and questions on a subscription. */
final class PrefixFeature {
  private PrefixFeature() {}

  /** Nothing is loaded until one of the two is used. */
  static Supplier<Prefixes> wire(
      Foundation foundation, SecretsFeature secrets, Toolboxes toolboxes, Briefing briefing) {
    Resources resources = foundation.resources();
    Supplier<OneCall> cli =
        Suppliers.memoize(() ->
            new OneCall(
                VendorsFeature.vendors(resources.programs()),
                VendorsFeature.launcher(resources, secrets)));
    resources
        .models()
        .askClisThrough((endpoint, instructions, question) ->
            new CliQuestions(cli.get(), foundation.workplaces(), resources.brain())
                .ask(endpoint, instructions, question));
    return Suppliers.memoize(() ->
        new Prefixes(
            resources.brain(),
            resources.runtimeChoice(),
            new Capture(
                resources.models(), toolboxes, foundation.workplaces(), cli.get(), briefing)));
  }
}
