package dev.reeve.agent.tool;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.base.text.Excerpt;
import dev.reeve.record.action.ActionResult;
import dev.reeve.record.action.Picture;
import dev.reeve.record.artifact.Artifacts;
import dev.reeve.record.journal.CallState;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.JournalWriter;
import dev.reeve.resource.project.Workplace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;

/**
 * Keeps long tool output as an artifact, and gives the model its two ends and the way to the rest.
 * Pictures are kept as artifacts too.
 */
public final class LongOutputs {
  private static final int WHOLE_UP_TO_BYTES = 16 * 1024;
  private static final int EXCERPT_BYTES = 12 * 1024;

  private final Artifacts artifacts;

  public LongOutputs(Artifacts artifacts) {
    this.artifacts = artifacts;
  }

  Event.ActionFinished shorten(
      String call, ActionResult result, JournalWriter journal, Workplace workplace)
      throws InterruptedException {
    String output = result.output();
    byte[] bytes = output.getBytes(UTF_8);
    List<String> images = result.pictures().isEmpty() ? null : keep(call, result, journal);
    if (bytes.length <= WHOLE_UP_TO_BYTES) {
      return new Event.ActionFinished(call, result.status(), output, null, images);
    }
    journal.checkClaim();
    String name = "output-" + call + ".txt";
    String id = artifacts.store(journal.owner(), name, bytes);
    String note =
        "The middle is left out. All %d bytes are kept as artifact %s%s"
            .formatted(bytes.length, id, copy(bytes, workplace, name));
    int characters = (int) ((long) EXCERPT_BYTES * output.length() / bytes.length);
    return new Event.ActionFinished(
        call, result.status(), Excerpt.of(output, characters, note), id, images);
  }

  ActionResult whole(CallState.Finished finished) {
    return new ActionResult(
        finished.result().status(),
        finished.result().output(),
        finished.images().stream().flatMap(id -> artifacts.picture(id).stream()).toList());
  }

  private List<String> keep(String call, ActionResult result, JournalWriter journal)
      throws InterruptedException {
    journal.checkClaim();
    List<String> ids = new ArrayList<>();
    for (Picture picture : result.pictures()) {
      String name = "image-%s-%d.%s".formatted(call, ids.size() + 1, picture.format());
      ids.add(artifacts.store(journal.owner(), name, picture.content()));
    }
    return ids;
  }

  /** The agent can write in that directory. Creating anew follows no link that it left there. */
  private static String copy(byte[] bytes, Workplace workplace, String name) {
    try {
      Path file = Files.createDirectories(workplace.artifacts()).resolve(name);
      Files.write(file, bytes, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
      return ", and in " + file + ", which you can search or read in parts.";
    } catch (IOException e) {
      return ".";
    }
  }
}
