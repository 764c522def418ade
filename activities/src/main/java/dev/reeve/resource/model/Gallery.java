package dev.reeve.resource.model;

import dev.reeve.record.action.Picture;
import dev.reeve.record.journal.Message;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** Adds a conversation's latest pictures to one turn's requests, as far as its model takes them. */
final class Gallery {
  interface Sender {
    ModelAnswer send(ModelRequest request) throws ModelFailure, InterruptedException;
  }

  private static final int MOST_SHOWN = 10;

  /** Leaving one out spoils the cache from there on, so several go at once. */
  private static final int DROPPED_TOGETHER = 5;

  /** Anthropic takes 32 MB in a request, and Gemini 20. */
  private static final int MOST_BYTES = 16_000_000;

  private final Function<String, Optional<Picture>> store;
  private final Consumer<String> notices;
  private final Set<String> refused = new HashSet<>();
  private Map<String, Picture> loaded = Map.of();

  Gallery(Function<String, Optional<Picture>> store, Consumer<String> notices) {
    this.store = store;
    this.notices = notices;
  }

  /**
   * Nothing says beforehand whether a model can see, or what it makes of a file. So a refused
   * request goes again with only the pictures that are new, and then with none.
   */
  ModelAnswer call(ModelRequest request, Sender model) throws ModelFailure, InterruptedException {
    List<Message> messages = request.messages();
    List<String> images = imagesIn(messages);
    if (images.isEmpty()) {
      return model.send(request);
    }
    Map<String, Picture> wanted = load(images);
    Map<String, Picture> shown = new HashMap<>(wanted);
    String refusal = null;
    while (true) {
      try {
        var illustrated = new ModelRequest(request.system(), messages, request.tools(), shown);
        ModelAnswer answer = model.send(illustrated);
        if (refusal != null) {
          wanted.keySet().stream().filter(id -> !shown.containsKey(id)).forEach(refused::add);
          notices.accept(refusal + " It was sent again without some or all of its images.");
        }
        return answer;
      } catch (ModelFailure failure) {
        if (shown.isEmpty() || !mayBeOverPictures(failure)) {
          throw failure;
        }
        refusal = failure.getMessage();
        if (!shown.keySet().retainAll(imagesIn(sinceLastAnswer(messages)))) {
          shown.clear();
        }
      }
    }
  }

  private Map<String, Picture> load(List<String> images) {
    int batches = Math.ceilDiv(Math.max(0, images.size() - MOST_SHOWN), DROPPED_TOGETHER);
    Map<String, Picture> pictures = new HashMap<>();
    int bytes = 0;
    for (String id : images.subList(batches * DROPPED_TOGETHER, images.size()).reversed()) {
      Optional<Picture> picture =
          refused.contains(id)
              ? Optional.empty()
              : Optional.ofNullable(loaded.get(id)).or(() -> store.apply(id));
      bytes += picture.map(found -> found.base64().length()).orElse(0);
      if (bytes > MOST_BYTES) {
        break;
      }
      picture.ifPresent(found -> pictures.put(id, found));
    }
    loaded = pictures;
    return pictures;
  }

  /** Local servers answer an image that their model cannot see with a 500. */
  private static boolean mayBeOverPictures(ModelFailure failure) {
    return failure.spent().tokens() == 0
        && !failure.usageLimit()
        && (failure.kind() != ModelFailure.Kind.TRANSIENT
            || failure.getMessage().toLowerCase(Locale.ROOT).contains("image"));
  }

  private static List<Message> sinceLastAnswer(List<Message> messages) {
    return messages.reversed().stream()
        .takeWhile(message -> !(message instanceof Message.Assistant))
        .toList();
  }

  private static List<String> imagesIn(List<Message> messages) {
    List<String> images = new ArrayList<>();
    for (Message message : messages) {
      if (message instanceof Message.ToolOutput output && !output.images().isEmpty()) {
        images.addAll(output.images());
      }
    }
    return images;
  }
}
