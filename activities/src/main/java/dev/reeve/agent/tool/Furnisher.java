package dev.reeve.agent.tool;

/**
 * Adds one feature's needs to a turn's jails. It is asked before each jail starts, so it must be
 * quick.
 */
@FunctionalInterface
public interface Furnisher {
  /**
   * Adds to {@code jail}.
   *
   * @throws dev.reeve.base.failure.Failure to keep the jail from starting
   */
  void furnish(ToolContext context, Furnishings jail) throws InterruptedException;
}
