package dev.reeve.resource.model;

import dev.reeve.base.http.JsonRequest;

/** A provider's protocol: how a request is written, and how its answer is put together. */
interface Wire {
  JsonRequest post(ModelRequest request);

  Assembler assembler(Draft draft);

  static Wire of(Target target) {
    return switch (target.provider().api()) {
      case ANTHROPIC -> new AnthropicWire(target);
      case OPENAI_RESPONSES -> new ResponsesWire(target);
      // OpenAI's own chat endpoint refuses tools for its current models.
      case OPENAI_CHAT ->
          target.isAt("api.openai.com") ? new ResponsesWire(target) : new ChatWire(target);
    };
  }
}
