package dev.reeve.agent.gateway;

import dev.reeve.agent.tool.ToolCalls;
import dev.reeve.agent.tool.ToolContext;
import dev.reeve.agent.tool.Toolbox;
import dev.reeve.agent.tool.Toolboxes;
import dev.reeve.govern.gate.Caller;
import dev.reeve.govern.gate.Ruling;
import dev.reeve.record.journal.CallState;
import dev.reeve.record.journal.History;
import dev.reeve.record.journal.Transcript;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Gives a vendor's CLI the tools of one turn that it has none of its own for.
 *
 * <p>The harness runs each call here, on the turn's thread, when the CLI asks whether it may. The
 * CLI then fetches the result from an {@link McpEndpoint}, which runs nothing. So the agent's shell
 * gains nothing by reaching that endpoint too.
 */
public final class Gateway extends Offer {
  private final ToolCalls toolCalls;
  private final Caller caller;
  private final ToolContext context;
  private final Toolbox toolbox;
  private boolean showsPictures;

  /**
   * Waits a while for the server of a call that was approved while the turn was parked.
   *
   * @param own the built-in tools for which the CLI has its own
   */
  public Gateway(
      Toolboxes toolboxes,
      ToolCalls toolCalls,
      Caller caller,
      ToolContext context,
      Set<String> own,
      Consumer<String> notices)
      throws InterruptedException {
    Toolbox opened = toolboxes.open(context, notices);
    History history = caller.journal().history();
    for (Transcript.OpenCall call : history.transcript().openCalls()) {
      opened = toolboxes.awaitServerOf(call.call(), history.call(call.id()), opened, context);
    }
    super(Catalog.of(opened.offered(), own));
    this.toolCalls = toolCalls;
    this.caller = caller;
    this.context = context;
    toolbox = opened;
  }

  /** Every tool of the turn, those that the CLI has its own for included. */
  public Toolbox toolbox() {
    return toolbox;
  }

  /**
   * A CLI cannot take back a picture that its model refuses, so they are off until this is said.
   */
  public void showPictures(boolean modelTakesThem) {
    showsPictures = modelTakesThem;
  }

  /**
   * At each new answer. A result that was never fetched, as one that a resumed CLI was handed,
   * would otherwise pass for that of an equal call.
   */
  public void forgetResults() {
    results().clear();
  }

  /**
   * Takes a call through the gate and runs it, unless the journal already has its result. Then the
   * CLI can fetch that result, be it a denial or an error. The call bears Reeve's name for the
   * tool, which {@link Catalog#nameOf} gives.
   *
   * @return what the turn must park on, if the call has to wait for a person
   */
  public Optional<Ruling.Parked> run(Transcript.OpenCall call) throws InterruptedException {
    History history = caller.journal().history();
    Optional<Ruling.Parked> parked =
        history.call(call.id()) instanceof CallState.Finished
            ? Optional.empty()
            : toolCalls.run(caller, toolbox, context, call);
    if (history.call(call.id()) instanceof CallState.Finished finished) {
      results().put(call.call(), showsPictures ? toolCalls.whole(finished) : finished.result());
    }
    return parked;
  }
}
