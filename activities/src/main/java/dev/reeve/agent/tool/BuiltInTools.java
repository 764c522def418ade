package dev.reeve.agent.tool;

import java.util.List;

/** The tools that work on a session's files and processes, all inside the jail. */
public final class BuiltInTools {
  private final List<Tool> tools;
  private final Processes processes;

  public BuiltInTools(Jails jails, Egress egress) {
    this.processes = new Processes(jails);
    var files = new JailedFiles(jails, processes);
    this.tools =
        List.of(
            new ShellTool(jails, egress, processes),
            new ProcessTool(jails, processes),
            new ReadFileTool(files),
            new WriteFileTool(files),
            new EditFileTool(files));
  }

  public List<Tool> all() {
    return tools;
  }

  /** Whoever calls the tools must end their processes. */
  public Processes processes() {
    return processes;
  }
}
