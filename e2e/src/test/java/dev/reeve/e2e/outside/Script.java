package dev.reeve.e2e.outside;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;

/** One scripted model, and the requests that it has had. */
public final class Script {
  private final String name;
  private final Function<Prompt, Reply> replies;
  private final List<Prompt> prompts = new CopyOnWriteArrayList<>();

  Script(String name, Function<Prompt, Reply> replies) {
    this.name = name;
    this.replies = replies;
  }

  /** The model's name in a runtime. */
  public String name() {
    return name;
  }

  public List<Prompt> prompts() {
    return List.copyOf(prompts);
  }

  public Prompt lastPrompt() {
    return prompts.getLast();
  }

  /** The step of each request, in order of arrival. One that was paid for twice shows twice. */
  public List<Integer> steps() {
    return prompts.stream().map(Prompt::step).toList();
  }

  Reply replyTo(Prompt prompt) {
    prompts.add(prompt);
    return prompt.isWellFormed()
        ? replies.apply(prompt)
        : Reply.error(400, "The conversation is not well formed.");
  }
}
