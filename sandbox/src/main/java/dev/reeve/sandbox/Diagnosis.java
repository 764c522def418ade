package dev.reeve.sandbox;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Turns bwrap's complaint into the change that this host needs. */
final class Diagnosis {
  private Diagnosis() {}

  /** The host's settings are read below {@code root}. */
  static String of(String complaint, Path bwrap, Path root) {
    String problem = "Reeve runs nothing outside a jail, and cannot build one here: " + complaint;
    boolean aboutPrivilege =
        complaint.matches("(?is)bwrap: .*(namespace|permitted|permission|[ug]id map).*");
    return aboutPrivilege ? problem + "\n" + fix(bwrap, root) : problem;
  }

  private static String fix(Path bwrap, Path root) {
    if (is(root, "user/max_user_namespaces", "0")) {
      return "User namespaces are off. Run: sudo sysctl -w user.max_user_namespaces=15000";
    }
    if (is(root, "kernel/unprivileged_userns_clone", "0")) {
      return "User namespaces are off. Run: sudo sysctl -w kernel.unprivileged_userns_clone=1";
    }
    boolean restricted = is(root, "kernel/apparmor_restrict_unprivileged_userns", "1");
    if (Files.exists(root.resolve(".dockerenv"))
        || Files.exists(root.resolve("run/.containerenv"))) {
      return "This container forbids nested namespaces. Start it with --security-opt"
          + " seccomp=unconfined --security-opt apparmor=unconfined --security-opt"
          + " systempaths=unconfined (on Podman, unmask=ALL in place of the last)."
          + (restricted
              ? " On its host, run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0"
              : "");
    }
    if (restricted) {
      return """
      AppArmor restricts user namespaces. Put this in /etc/apparmor.d/reeve-bwrap:
        abi <abi/4.0>,
        profile reeve-bwrap "%s" flags=(unconfined) { userns, }
      Then run: sudo apparmor_parser -r /etc/apparmor.d/reeve-bwrap\
      """
          .formatted(bwrap);
    }
    return "Allow this user to create user, mount, pid and network namespaces. A seccomp filter,"
        + " SELinux or systemd's RestrictNamespaces= can each forbid that.";
  }

  private static boolean is(Path root, String setting, String value) {
    // Read as a stream: these files answer only a first read, which must be large enough.
    try (var lines = Files.newBufferedReader(root.resolve("proc/sys").resolve(setting))) {
      return value.equals(lines.readLine());
    } catch (IOException _) {
      return false;
    }
  }
}
