package dev.reeve.resource.model;

import static java.util.Objects.requireNonNullElse;

import dev.reeve.base.config.Config;
import org.jspecify.annotations.Nullable;

/**
 * A model's context window, shared out between the request and the answer.
 *
 * @param outputKnown false where the answer's share is a guess, which a server might refuse
 */
record Window(int inputTokens, int outputTokens, boolean outputKnown) {
  private static final int ASSUMED_CONTEXT = 128_000;
  private static final int ASSUMED_OLLAMA_CONTEXT = 32_000;
  private static final int ASSUMED_OUTPUT = 16_000;

  static Window of(Config.Provider provider, Catalog.@Nullable Entry known) {
    Integer setContext = provider.contextTokens();
    Integer setOutput = provider.maxOutputTokens();
    int assumed = provider.name().equals("ollama") ? ASSUMED_OLLAMA_CONTEXT : ASSUMED_CONTEXT;
    int context = requireNonNullElse(setContext, known == null ? assumed : known.contextTokens());
    int output;
    if (setOutput != null) {
      output = Math.min(setOutput, context / 2);
    } else if (known != null && setContext == null) {
      output = known.outputTokens();
    } else {
      output = Math.min(known == null ? ASSUMED_OUTPUT : known.outputTokens(), context / 4);
    }
    return new Window(context - output, Math.max(output, 1), setOutput != null || known != null);
  }
}
