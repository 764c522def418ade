package dev.reeve.automation.trial;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.reeve.base.blob.Blobs;
import dev.reeve.base.json.Json;
import org.jspecify.annotations.Nullable;

/**
 * One task of a comparison.
 *
 * @param fixture the digest of what an agent is given
 * @param checks the digest of what grades it, which no agent is given
 * @param guarded whether the candidate may not pass it less often than the incumbent
 * @param loadsSkill whether the candidate must load the skill, or must not. Null for neither
 */
public record Task(
    String name,
    String fixture,
    String checks,
    @JsonProperty("protected") boolean guarded,
    @Nullable Boolean loadsSkill) {

  /** A task before its two halves are stored apart. */
  record Draft(
      String name, Fixture fixture, Checks checks, boolean guarded, @Nullable Boolean loadsSkill) {
    Task store(Blobs blobs) {
      return new Task(name, put(blobs, fixture), put(blobs, checks), guarded, loadsSkill);
    }
  }

  Fixture fixtureIn(Blobs blobs) {
    return Json.MAPPER.readValue(blobs.get(fixture), Fixture.class);
  }

  Checks checksIn(Blobs blobs) {
    return Json.MAPPER.readValue(blobs.get(checks), Checks.class);
  }

  private static String put(Blobs blobs, Object half) {
    return blobs.put(Json.canonical(Json.MAPPER.valueToTree(half)).getBytes(UTF_8));
  }
}
