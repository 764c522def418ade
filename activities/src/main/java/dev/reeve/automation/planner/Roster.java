package dev.reeve.automation.planner;

import com.google.common.base.Ascii;
import dev.reeve.base.failure.Failure;
import dev.reeve.govern.policy.Policy;
import dev.reeve.record.action.Capability;
import dev.reeve.resource.brain.Brain;
import dev.reeve.resource.brain.Role;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The roles to which a task can be given. */
record Roster(List<Member> members) {
  /** A role, with the start of its prompt. */
  record Member(String name, String about, List<Capability> capabilities, List<String> mcp) {}

  private static final int LONGEST_ABOUT = 300;

  static Roster of(Brain brain) {
    return new Roster(brain.roleNames().stream().flatMap(name -> member(brain, name)).toList());
  }

  Optional<Member> find(String name) {
    return members.stream().filter(member -> member.name().equals(name)).findFirst();
  }

  List<String> names() {
    return members.stream().map(Member::name).toList();
  }

  private static Stream<Member> member(Brain brain, String name) {
    try {
      Role role = brain.role(name);
      return Stream.of(
          new Member(
              name,
              Ascii.truncate(role.prompt().strip(), LONGEST_ABOUT, "..."),
              Policy.capabilitiesOf(role),
              role.mcp()));
    } catch (Failure _) {
      // A role whose file is broken could not run its task.
      return Stream.empty();
    }
  }
}
