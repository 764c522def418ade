package dev.reeve.resource.model;

import dev.reeve.base.http.JsonPost;

/** A provider's protocol: how a request is written, and how its answer is put together. */
interface Wire {
  JsonPost post(ModelRequest request);

  Assembler assembler(Draft draft);

  static Wire of(Target target) {
    return switch (target.provider().api()) {
      case ANTHROPIC -> new AnthropicWire(target);
      case OPENAI_CHAT -> new ChatWire(target);
    };
  }
}
