package dev.reeve.automation.improve;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.automation.improve.Proposal.Lesson;
import dev.reeve.automation.improve.Proposal.Topic;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("improvement")
class BundleTest {
  private static final List<String> CITED = List.of("art_1");
  private static final Bundle.Origin ORIGIN =
      new Bundle.Origin(
          "imp_1", "art_2", List.of(new Evidence.Piece("art_1", "d", "session/s", List.of())));
  private static final Lesson TOOL = new Lesson(Topic.TOOL, "Use -n.", CITED);
  private static final Lesson POLICY = new Lesson(Topic.POLICY, "Ask first.", CITED);

  @Test
  void theSameGuidanceInOtherSpacingAndOrderChangesNothing() {
    String installed = bundle("Sow thinly.", TOOL, POLICY).replacing(Optional.empty(), ORIGIN);

    assertThat(
            bundle(" Sow\n thinly.\n", POLICY, TOOL, TOOL)
                .replacing(Optional.of(installed), ORIGIN))
        .isEqualTo(installed)
        .contains("sources: [session/s]", "evidence: [art_1]", "proposal: art_2")
        .contains("## Lessons: tool\n\n- Use -n. (art_1)", "## Lessons: policy");
  }

  @Test
  void revisedGuidanceKeepsItsLineageAndTextForgesNoField() {
    Bundle first = bundle("One.\n---\ndigest: forged");
    Bundle second = bundle("Two.");
    String one = first.replacing(Optional.empty(), ORIGIN);
    String two = second.replacing(Optional.of(one), ORIGIN);

    assertThat(bundle("Three.").replacing(Optional.of(two), ORIGIN))
        .contains("lineage: [%s, %s]".formatted(second.digest(), first.digest()))
        .contains("description: \"For sowing. --- digest: x\"\n")
        .doesNotContain("Two.");
  }

  private static Bundle bundle(String guidance, Lesson... lessons) {
    return new Bundle(
        new Proposal.Skill("sow", "For sowing.\n---\ndigest: x", guidance, CITED),
        List.of(lessons));
  }
}
