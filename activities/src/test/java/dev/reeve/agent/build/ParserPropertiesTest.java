package dev.reeve.agent.build;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.CharRange;
import net.jqwik.api.constraints.StringLength;

class ParserPropertiesTest {
  private static final List<String> FILES =
      List.of(
          ("package.json .npmrc yarn.lock .yarnrc.yml package-lock.json pom.xml build.gradle"
                  + " .mvn/maven.config requirements.txt pyproject.toml Cargo.toml"
                  + " .cargo/config.toml .gitmodules maven-wrapper.properties")
              .split(" "));

  @Provide
  Arbitrary<String> fragments() {
    return Arbitraries.of(
            "registry=",
            "url = ",
            "-i ",
            "https://",
            "https://",
            "h.example",
            "h.example",
            "*",
            ".",
            ":",
            "99999",
            "@",
            "/",
            "../",
            "\n",
            "\r\n",
            " ",
            "\"",
            "'",
            "\u202E",
            "\u001B",
            "é",
            "${a}",
            "{",
            "}",
            "[",
            "]",
            "<a>",
            "</a>",
            "&",
            "<!DOCTYPE",
            "[dependencies]\n",
            "a=",
            "{\"dependencies\":",
            "null",
            "maven(")
        .list()
        .ofMaxSize(12)
        .map(parts -> String.join("", parts));
  }

  @Property(seed = "3", tries = 400)
  void noFileBreaksTheSurveyOrPutsAnOddHostOnACard(@ForAll("fragments") String text)
      throws InterruptedException {
    var setup = new Setup(Path.of("/nonexistent"));
    FILES.forEach(file -> setup.project(file, text));

    assertThat(setup.hosts())
        .isNotEmpty()
        .allMatch(host -> host.matches("[a-z0-9_-]+(\\.[a-z0-9_-]+)*(:\\d{1,5})?"));
  }

  @Property(seed = "4")
  void noPasswordSurvivesInAnAddress(
      @ForAll @CharRange(from = '!', to = '~') @StringLength(max = 12) String password) {
    String bare = "host.example:8443/feed@view/@scope/";

    assertThat(Addresses.withoutLogin("https://me:" + password.replace("/", "%2F") + "@" + bare))
        .isEqualTo(Addresses.withoutLogin("https://" + bare))
        .isEqualTo("https://" + bare);
    assertThat(Addresses.withoutLogin("https://me:a/" + password + "@host.example/"))
        .isEqualTo("https://host.example/");
  }

  @Property(seed = "5")
  void textStaysTextInGeneratedXml(@ForAll @CharRange(from = '!', to = '~') String text) {
    Xml element = Xml.leaf("url", text);

    assertThat(Xml.parse(element.print())).contains(element);
  }

  @Property(seed = "6")
  void lineEndingsChangeNoSetting(@ForAll("fragments") String text) {
    String unix = text.replace("\r\n", "\n");
    String windows = unix.replace("\n", "\r\n");

    assertThat(Ini.npm(windows)).isEqualTo(Ini.npm(unix));
    assertThat(Ini.python(windows)).isEqualTo(Ini.python(unix));
  }
}
