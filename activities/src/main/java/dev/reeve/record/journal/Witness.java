package dev.reeve.record.journal;

import dev.reeve.base.config.RuntimeChain;
import java.util.List;

/**
 * Sees one writer's work as it happens, for metrics, traces and logs. It is called from the turn's
 * threads, before anything is durable, and must neither block nor throw.
 */
public interface Witness {
  Witness NONE = new Witness() {};

  /** Makes the witness of each writer. */
  @FunctionalInterface
  interface Source {
    Witness open(String owner, int turn, History history);
  }

  /** One call to a model, with its retries. It ends in one of these two. */
  interface ModelCall {
    ModelCall UNSEEN = new ModelCall() {};

    default void answered(Event.ModelAnswered answer) {}

    /** The kind is one word of a few, and never the provider's text. */
    default void failed(String kind) {}
  }

  default void saw(Event event) {}

  default ModelCall calling(Event.ModelAnswered.Purpose purpose, RuntimeChain.Link runtime) {
    return ModelCall.UNSEEN;
  }

  /** The process lets go of a session's turn, which has ended, waits, or goes to another. */
  default void left() {}

  static Witness all(List<Witness> witnesses) {
    return new Witness() {
      @Override
      public void saw(Event event) {
        witnesses.forEach(each -> each.saw(event));
      }

      @Override
      public ModelCall calling(Event.ModelAnswered.Purpose purpose, RuntimeChain.Link runtime) {
        List<ModelCall> calls =
            witnesses.stream().map(each -> each.calling(purpose, runtime)).toList();
        return new ModelCall() {
          @Override
          public void answered(Event.ModelAnswered answer) {
            calls.forEach(call -> call.answered(answer));
          }

          @Override
          public void failed(String kind) {
            calls.forEach(call -> call.failed(kind));
          }
        };
      }

      @Override
      public void left() {
        witnesses.forEach(Witness::left);
      }
    };
  }
}
