package dev.reeve.assembly;

import dev.reeve.agent.tool.Tool;
import dev.reeve.control.conversation.AskOwnerTool;
import dev.reeve.control.conversation.SignOffTool;
import java.util.List;

/** Questions and sign-offs. */
final class QuestionsFeature implements Feature {
  @Override
  public List<Tool> tools() {
    return List.of(new AskOwnerTool(), new SignOffTool());
  }
}
