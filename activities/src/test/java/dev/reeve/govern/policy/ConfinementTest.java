package dev.reeve.govern.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.base.config.ConfigFile;
import dev.reeve.record.action.Action;
import dev.reeve.record.action.Verdict;
import dev.reeve.record.session.Confines;
import dev.reeve.resource.brain.HostPattern;
import dev.reeve.resource.brain.Role;
import dev.reeve.resource.brain.Roles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class ConfinementTest {
  private static final Path WORK = Path.of("/work");
  private static final Policy POLICY =
      new Policy(ConfigFile.load(Path.of("/nonexistent")).policy());
  private static final Confinement CONFINEMENT =
      new Confinement(
          Map.of(
              "no",
              tool -> action -> Optional.of("Fenced.").filter(_ -> action.tool().equals(tool))));

  @Provide
  Arbitrary<Role> roles() {
    return Combinators.combine(
            Arbitraries.of("manual", "guarded", "autonomous"),
            Arbitraries.of("[shell]", "[shell, read_file]", "[shell, write_file, spawn_child]"),
            Arbitraries.of("[]", "[tracker]", "[tracker, wiki]"),
            Arbitraries.of(
                "none",
                "ask",
                "unrestricted",
                "[a.example.com]",
                "['*.example.com']",
                "[ask, 'localhost:5432']",
                "[unrestricted, b.example.com]"),
            Arbitraries.of(
                "{}", "{ KEY: [a.example.com] }", "{ KEY: ['*.example.com'], OTHER: [other.org] }"),
            Arbitraries.of(
                "[]",
                "[{ tool: '*', effect: allow }]",
                "[{ command: 'rm *', effect: deny }]",
                "[{ path: 'db/**', effect: ask }]",
                "[{ host: b.example.com, effect: deny }]"))
        .as((profile, tools, mcp, network, secrets, rules) ->
            Roles.with(
                "profile: " + profile,
                "tools: " + tools,
                "mcp: " + mcp,
                "network: " + network,
                "secrets: " + (network.equals("none") ? "{}" : secrets),
                "rules: " + rules));
  }

  @Property(seed = "8", tries = 400)
  void aDescendantIsNeverJudgedMoreMildlyThanItsAncestorsOrItsOwnRole(
      @ForAll("roles") Role root, @ForAll("roles") Role parent, @ForAll("roles") Role named)
      throws InterruptedException {
    Confines confines =
        Confines.NONE
            .under(new Confines.Ceiling("root", ""))
            .under(new Confines.Ceiling("parent", ""));
    Confinement.Authority child =
        CONFINEMENT.of(named, confines, ceiling -> ceiling.role().equals("root") ? root : parent);

    for (Role elder : List.of(root, parent, named)) {
      Confinement.Authority alone = CONFINEMENT.of(elder, Confines.NONE, _ -> elder);
      for (Function<Role, Action> action : actions(child.role())) {
        assertThat(effect(child, action))
            .as("%s", action.apply(elder))
            .isGreaterThanOrEqualTo(effect(alone, action));
      }
    }
    // Listing a host is what opens its private addresses.
    assertThat(child.role().network().listed())
        .allMatch(host ->
            root.network().listed().stream()
                .anyMatch(listed -> HostPattern.parse(listed).covers(HostPattern.parse(host))));
  }

  @Test
  void aFenceOutranksEveryRuleAndOneOfAnUnknownKindRefusesAll() throws InterruptedException {
    Role role = Roles.with("rules: [{ tool: '*', effect: allow }]");
    Function<Role, Action> read = _ -> new Action.FileRead("read_file", WORK, WORK.resolve("a"));

    assertThat(effect(fenced(role, "no", "shell"), read)).isEqualTo(Verdict.Effect.ALLOW);
    assertThat(effect(fenced(role, "no", "read_file"), read)).isEqualTo(Verdict.Effect.DENY);
    assertThat(effect(fenced(role, "forgotten", ""), read)).isEqualTo(Verdict.Effect.DENY);
  }

  private static Confinement.Authority fenced(Role role, String kind, String value) {
    return CONFINEMENT.of(role, Confines.NONE.with(new Confines.Fence(kind, value)), _ -> role);
  }

  private static List<Function<Role, Action>> actions(Role child) {
    List<Function<Role, Action>> actions = new ArrayList<>();
    for (String command : List.of("ls", "rm x", "cat db/x")) {
      actions.add(role -> new Action.Command("shell", WORK, command, role.network()));
    }
    for (String host : List.of("a.example.com", "b.example.com", "other.org", "localhost")) {
      actions.add(_ -> new Action.Connection("shell", host, 5432, child.secretsFor(host, 5432)));
    }
    actions.add(_ -> new Action.FileRead("read_file", WORK, WORK.resolve("db/x")));
    actions.add(_ -> new Action.FileWrite("write_file", WORK, WORK.resolve("db/x"), ""));
    actions.add(_ -> new Action.McpCall("mcp__wiki__edit", "wiki", "wiki.example", "edit", "{}"));
    actions.add(_ -> new Action.Spawn("spawn_child", WORK, "default", "Help."));
    return actions;
  }

  private static Verdict.Effect effect(
      Confinement.Authority authority, Function<Role, Action> action) throws InterruptedException {
    var subject =
        new Policy.Subject(
            "session/me",
            authority.role(),
            () -> "task",
            authority.restrictions(),
            authority.ceilings(),
            (_, _) -> "");
    return POLICY.judge(subject, action.apply(authority.role())).effect();
  }
}
