package dev.reeve.resource.model;

import dev.reeve.record.action.Picture;
import dev.reeve.record.journal.Message;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Everything that a model is shown for one answer.
 *
 * @param pictures those of the messages' images that go with them, by their ids
 */
public record ModelRequest(
    String system, List<Message> messages, List<ToolSpec> tools, Map<String, Picture> pictures) {
  public ModelRequest(String system, List<Message> messages, List<ToolSpec> tools) {
    this(system, messages, tools, Map.of());
  }

  List<Picture> picturesOf(Message.ToolOutput output) {
    return output.images().isEmpty()
        ? List.of()
        : output.images().stream().map(pictures::get).filter(Objects::nonNull).toList();
  }

  /** Says so where an image is left out, or the model might make up what it shows. */
  String textOf(Message.ToolOutput output) {
    return picturesOf(output).size() < output.images().size()
        ? output.text() + "\n[An image of this result is not shown to you.]"
        : output.text();
  }

  int pictureBytes() {
    int bytes = 0;
    for (Picture picture : pictures.values()) {
      bytes += picture.base64().length();
    }
    return bytes;
  }
}
