package dev.reeve.e2e.bench;

import static dev.reeve.e2e.base.Names.unique;

import dev.reeve.e2e.outside.Call;
import dev.reeve.e2e.outside.Reply;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** A model's part in one turn, and when it was asked for each answer. */
final class Play {
  static final String MARK = "play-";
  static final String ANSWER = "Done.";

  private final String name = unique("play");
  private final IntFunction<Reply.Answer> answers;
  private final List<Double> requests = Collections.synchronizedList(new ArrayList<>());

  /** The function is given the number of earlier requests, and may block. */
  Play(IntFunction<Reply.Answer> answers) {
    this.answers = answers;
  }

  static Play chat() {
    return new Play(_ -> Reply.say(ANSWER));
  }

  /** So many calls, one after another. */
  static Play of(int calls, Supplier<Call> call) {
    return new Play(step -> step < calls ? Reply.calls(call.get()) : Reply.say(ANSWER));
  }

  /** So many calls, with few answers. It fills a journal quickly. */
  static Play batches(int calls, Supplier<Call> call) {
    int batch = 25;
    return new Play(step ->
        step * batch < calls
            ? Reply.calls(
                IntStream.range(0, Math.min(batch, calls - step * batch))
                    .mapToObj(_ -> call.get())
                    .toArray(Call[]::new))
            : Reply.say(ANSWER));
  }

  String name() {
    return name;
  }

  Reply.Answer next() {
    requests.add(Measure.now());
    return answers.apply(requests.size() - 1);
  }

  List<Double> requests() {
    return List.copyOf(requests);
  }

  /** From one request to the next: all that Reeve does for a call, and the call itself. */
  double perCall() {
    return Measure.pace(requests());
  }
}
