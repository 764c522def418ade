package dev.reeve.assembly;

/** Pull requests, opened on the host. */
final class PullRequestFeature implements Feature {
  PullRequestFeature(Foundation foundation, dev.reeve.agent.tool.ToolCalls toolCalls) {}
}
