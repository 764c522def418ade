package dev.reeve.resource.model;

import dev.reeve.base.http.JsonRequest;

/** A provider's protocol: how a request is written, and how its answer is put together. */
interface Wire {
  JsonRequest post(ModelRequest request);

  Assembler assembler(Draft draft);

  static Wire of(Target target) {
    return switch (target.api()) {
      case ANTHROPIC -> new AnthropicWire(target);
      case OPENAI_RESPONSES -> new ResponsesWire(target);
      case OPENAI_CHAT -> new ChatWire(target);
    };
  }
}
