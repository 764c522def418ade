package dev.reeve.resource.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.record.Stores;
import dev.reeve.resource.memory.KnowledgeOrigins.Origin;
import dev.reeve.resource.memory.KnowledgeOrigins.Way;
import java.util.Map;
import org.junit.jupiter.api.Test;

class KnowledgeOriginsTest {
  @Test
  void aSurerOriginOfTheSameTextTakesThePlaceOfGuesses() {
    var origins = new KnowledgeOrigins(Stores.DATABASE);
    String writer = Stores.freshName();
    String note = writer + "/it's {0}, \"quoted\"";
    String other = writer + "/other";
    var writing = Stores.claim("session/" + writer);
    var bystanding = Stores.claim("session/" + Stores.freshName());
    Map<String, String> both = Map.of(note, "one", other, "two");
    origins.record(both, bystanding, null, Way.UNCERTAIN);
    origins.record(both, writing, "shop", Way.UNCERTAIN);

    origins.record(Map.of(note, "one"), writing, "shop", Way.TOOL);
    origins.record(Map.of(note, "one"), bystanding, null, Way.FILE);

    assertThat(origins.of(note))
        .extracting(origin -> origin.session() + " " + origin.project() + " " + origin.way())
        .containsExactly(writer + " shop TOOL");
    assertThat(origins.of(other))
        .extracting(Origin::way)
        .containsExactly(Way.UNCERTAIN, Way.UNCERTAIN);
  }
}
