package dev.reeve.agent.harness;

import dev.reeve.agent.tool.ToolContext;
import dev.reeve.base.config.RuntimeChain;
import dev.reeve.govern.gate.Caller;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.JournalWriter;
import dev.reeve.record.session.Workstyle;
import dev.reeve.resource.brain.Role;
import dev.reeve.resource.model.ModelCalls;
import dev.reeve.resource.project.Workplace;

/** What a harness is given to run one turn. */
public record Turn(
    Caller caller,
    RuntimeChain.Link runtime,
    ToolContext tools,
    Workstyle style,
    ModelCalls modelCalls,
    Steering steering) {
  /** The turn's way of hearing from outside while it runs. */
  public interface Steering {
    /**
     * Called between steps. Throws if the process is shutting down or agents are paused, so that no
     * step is cut off.
     */
    void checkpoint() throws InterruptedException;

    /** Journals the messages sent since. It is safe whenever no model call is under way. */
    void takeMessages();
  }

  public Turn on(RuntimeChain.Link other) {
    return new Turn(caller, other, tools, style, modelCalls, steering);
  }

  public Workplace workplace() {
    return tools.workplace();
  }

  public Role role() {
    return caller.subject().role();
  }

  public JournalWriter journal() {
    return caller.journal();
  }

  public void notice(String text) {
    journal().append(new Event.Notice(text));
  }
}
