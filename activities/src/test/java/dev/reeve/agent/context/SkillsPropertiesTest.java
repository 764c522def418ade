package dev.reeve.agent.context;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class SkillsPropertiesTest {
  @Provide
  Arbitrary<String> files() {
    return Arbitraries.of("---\n", "name:", "description:", "\n", " ", "\"", "|", "😀".repeat(150))
        .list()
        .ofMaxSize(12)
        .map(parts -> String.join("", parts));
  }

  @Property(seed = "7")
  void anyFileGivesOneShortLine(@ForAll("files") String text) {
    Skill skill = Skill.parse("folder", text);

    assertThat(skill.name() + skill.description())
        .hasSizeLessThanOrEqualTo(464)
        .doesNotContainPattern("[\\n\\p{Cs}]");
  }
}
