package dev.reeve.cli.turn;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.cli.screen.Printed;
import java.io.ByteArrayInputStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyboardTest {
  @ParameterizedTest
  @CsvSource({
    "true, Y, true",
    "true, yes, true",
    "true, '', false",
    "true, yes but, false",
    "false, '', true"
  })
  void onlyAYesConfirmsAtATerminal(boolean terminal, String typed, boolean confirmed) {
    var input = new ByteArrayInputStream(typed.getBytes(UTF_8));

    String shown =
        Printed.by(screen ->
            assertThat(new Keyboard(input, terminal, screen).confirms("Delete?"))
                .isEqualTo(confirmed));

    assertThat(shown.contains("Delete? [y/N]")).isEqualTo(terminal);
  }
}
