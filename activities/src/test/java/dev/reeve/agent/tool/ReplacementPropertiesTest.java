package dev.reeve.agent.tool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import org.junit.jupiter.api.Test;

class ReplacementPropertiesTest {
  private static final String OLD = "<first\nsecond é>";

  @Property(seed = "1", tries = 500)
  void onlyTheMatchChanges(@ForAll byte[] before, @ForAll byte[] after) {
    byte[] edited = new Replacement(OLD, "new", false).applyTo(around(before, OLD, after));

    assertThat(edited).isEqualTo(around(before, "new", after));
  }

  @Property(seed = "2", tries = 500)
  void aCrlfFileIsEditedLikeItsLfTwin(
      @ForAll @Chars({'a', '\n'}) String around, @ForAll @Chars({'b', '\n'}) String newText) {
    String file = around + OLD + around;
    byte[] edited =
        new Replacement(OLD, newText, false).applyTo(file.replace("\n", "\r\n").getBytes(UTF_8));

    assertThat(new String(edited, UTF_8))
        .isEqualTo((around + newText + around).replace("\n", "\r\n"));
  }

  @Test
  void anEditThatWouldOutgrowTheLimitIsRefusedBeforeItIsMade() {
    var replacement = new Replacement("a", "b".repeat(1_000_000), true);

    assertThatThrownBy(() -> replacement.applyTo("a".repeat(1_000_000).getBytes(UTF_8)))
        .hasMessageContaining("larger than 16 MiB");
  }

  private static byte[] around(byte[] before, String middle, byte[] after) {
    var file = new ByteArrayOutputStream();
    file.writeBytes(before);
    file.writeBytes(middle.getBytes(UTF_8));
    file.writeBytes(after);
    return file.toByteArray();
  }
}
