package dev.reeve.agent.tool;

import dev.reeve.base.failure.Failure;
import java.util.List;

/** The tools that work on a session's files and processes, all inside the jail. */
public final class BuiltInTools {
  private final List<Tool> tools;

  public BuiltInTools(Jails jails) {
    var files = new JailedFiles(jails);
    this.tools =
        List.of(
            new ShellTool(jails),
            new ReadFileTool(files),
            new WriteFileTool(files),
            new EditFileTool(files));
  }

  /**
   * The tool that a role lists under this name.
   *
   * @throws Failure if no built-in tool has that name
   */
  public Tool named(String name) {
    return tools.stream()
        .filter(tool -> tool.spec().name().equals(name))
        .findFirst()
        .orElseThrow(() -> Failure.notFound("unknown_tool", "No built-in tool is named " + name));
  }
}
