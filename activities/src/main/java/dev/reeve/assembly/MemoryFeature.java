package dev.reeve.assembly;

import dev.reeve.agent.context.Knowledge;
import dev.reeve.agent.context.SkillInstalls;
import dev.reeve.agent.memory.Briefing;
import dev.reeve.agent.memory.BriefingHook;
import dev.reeve.agent.memory.Notes;
import dev.reeve.agent.memory.OriginsHook;
import dev.reeve.agent.memory.ReadKnowledgeTool;
import dev.reeve.agent.memory.ReadSkillTool;
import dev.reeve.agent.memory.RecallTool;
import dev.reeve.agent.memory.RememberTool;
import dev.reeve.agent.memory.WriteKnowledgeTool;
import dev.reeve.agent.tool.Tool;
import dev.reeve.agent.turn.TurnHook;
import dev.reeve.resource.brain.Brain;
import dev.reeve.resource.memory.Embedder;
import dev.reeve.resource.memory.KnowledgeOrigins;
import dev.reeve.resource.memory.Memories;
import java.util.List;

/** Memory, knowledge, and the skills that are installed for projects. */
public final class MemoryFeature {
  private final Memories memories;
  private final KnowledgeOrigins origins;
  private final Site site;
  private final Brain running;
  private final SkillInstalls skills;

  MemoryFeature(Foundation foundation, SecretsFeature secrets, BrainFeature brain) {
    Resources resources = foundation.resources();
    Connections connections = foundation.connections();
    site = resources.site();
    memories =
        new Memories(
            connections.database(),
            connections.bus(),
            Embedder.of(
                resources.config().embeddings(),
                site.environment(),
                resources.http(),
                site.run().resolve("tokenizer")),
            secrets::redact);
    origins = new KnowledgeOrigins(connections.database());
    skills = new SkillInstalls(site.brain(), brain.sync());
    running = resources.brain();
  }

  public Memories memories() {
    return memories;
  }

  public Notes notes() {
    return new Notes(new Knowledge(site.brain()), origins);
  }

  public SkillInstalls skills() {
    return skills;
  }

  Briefing briefing() {
    return new Briefing(memories);
  }

  /** Its part in turns, which must come after whatever decides which brain a turn sees. */
  Feature over(ToolsFeature files) {
    return new Feature() {
      @Override
      public List<Tool> tools() {
        return List.of(
            new RememberTool(memories),
            new RecallTool(memories),
            new WriteKnowledgeTool(files.named("write_file"), origins, running),
            new ReadKnowledgeTool(files.named("read_file")),
            new ReadSkillTool(files.named("read_file")));
      }

      @Override
      public List<TurnHook> hooks() {
        return List.of(new BriefingHook(briefing()), new OriginsHook(origins, running));
      }
    };
  }
}
