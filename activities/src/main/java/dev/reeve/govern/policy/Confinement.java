package dev.reeve.govern.policy;

import dev.reeve.record.session.Confines;
import dev.reeve.resource.brain.HostPattern;
import dev.reeve.resource.brain.Role;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Works out what is left of a role inside a session's confines. */
public final class Confinement {
  /** The parts of a {@link Policy.Subject} that confines decide. */
  public record Authority(Role role, List<Restriction> restrictions, List<Role> ceilings) {}

  private final Map<String, Function<String, Restriction>> fences;

  /** For each kind of fence, the restriction that a value means. */
  public Confinement(Map<String, Function<String, Restriction>> fences) {
    this.fences = fences;
  }

  public Authority of(Role named, Confines confines, Function<Confines.Ceiling, Role> roles) {
    List<Restriction> restrictions = confines.fences().stream().map(this::restriction).toList();
    if (confines.ceilings().isEmpty()) {
      return new Authority(named, restrictions, List.of());
    }
    List<Role> ceilings = new ArrayList<>(confines.ceilings().stream().map(roles).toList());
    ceilings.add(named);
    // The named role is a ceiling too, since it may end up with its parent's network.
    return new Authority(
        ceilings.stream().reduce(Confinement::within).orElseThrow(), restrictions, ceilings);
  }

  private Restriction restriction(Confines.Fence fence) {
    Function<String, Restriction> meaning = fences.get(fence.kind());
    return meaning == null
        ? _ ->
            Optional.of(
                "This session has a "
                    + fence.kind()
                    + " fence, and that feature is not configured.")
        : meaning.apply(fence.value());
  }

  private static Role within(Role parent, Role child) {
    return new Role(
        child.name(),
        child.source(),
        child.brain(),
        child.prompt(),
        child.runtime(),
        child.profile(),
        // The work is its root's to publish.
        common(child.tools(), parent.tools()).stream()
            .filter(tool -> !tool.equals("open_pull_request"))
            .toList(),
        common(child.mcp(), parent.mcp()),
        child.focus().and(parent.focus()),
        new Envelope(parent).contains(child.network()) ? child.network() : parent.network(),
        commonSecrets(child, parent),
        common(child.unmask(), parent.unmask()),
        child.rules(),
        child.budget(),
        child.approvalExpiry(),
        child.runner(),
        child.rung().under(parent.rung()));
  }

  private static List<String> common(List<String> some, List<String> others) {
    return some.stream().filter(others::contains).toList();
  }

  private static Map<String, List<String>> commonSecrets(Role child, Role parent) {
    Map<String, List<String>> secrets = new LinkedHashMap<>();
    child
        .secrets()
        .forEach((name, wanted) -> {
          List<String> held = parent.secrets().getOrDefault(name, List.of());
          List<String> hosts =
              Stream.concat(covered(wanted, held), covered(held, wanted)).distinct().toList();
          if (!hosts.isEmpty()) {
            secrets.put(name, hosts);
          }
        });
    return Collections.unmodifiableMap(secrets);
  }

  private static Stream<String> covered(List<String> hosts, List<String> by) {
    return hosts.stream()
        .filter(host ->
            by.stream()
                .anyMatch(cover -> HostPattern.parse(cover).covers(HostPattern.parse(host))));
  }
}
