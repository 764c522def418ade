package dev.reeve.agent.build;

import java.util.List;
import java.util.regex.Pattern;

/** git, as a fetcher of submodules. It obeys the proxy variables as it is. */
final class Submodules implements PackageManager {
  private static final Pattern URL = Pattern.compile("(?m)^[ \\t]*+url *+= *+(\\S+)");

  @Override
  public List<String> manifests() {
    return List.of(".gitmodules");
  }

  @Override
  public void carry(UserHome user, JailSettings jail) {}

  @Override
  public void survey(ProjectFiles project, JailSettings jail, Needs needs) {
    for (ProjectFiles.File modules : project.named(manifests())) {
      modules.find(URL).forEach(address -> needs.source(modules, address));
    }
  }
}
