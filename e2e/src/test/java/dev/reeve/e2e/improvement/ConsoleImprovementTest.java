package dev.reeve.e2e.improvement;

import static dev.reeve.e2e.base.Names.unique;

import dev.reeve.e2e.console.Browser;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("console")
@Tag("full")
@ExtendWith(Workshop.Shared.class)
class ConsoleImprovementTest {
  @Test
  void theConsoleRunsAnImprovementAndSharesItsSkill(Workshop shop) {
    Workshop.Farm farm = shop.farm();
    String skill = unique("sow");
    farm.reflect(skill, "Sow thinly.");
    Browser.pass(
        shop.reeve,
        "improvement",
        Map.of(
            "evidence",
            farm.first.id(),
            "project",
            farm.project,
            "role",
            farm.role,
            "skill",
            skill,
            "otherProject",
            shop.farm().project));
  }
}
