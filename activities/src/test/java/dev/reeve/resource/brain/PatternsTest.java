package dev.reeve.resource.brain;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PatternsTest {
  private static final List<String> WORKSPACE = List.of("work", "app");

  @Property(seed = "3")
  void aGlobAgreesWithTheEquivalentRegularExpression(
      @ForAll @Chars({'a', 'b', '*', '?'}) @StringLength(max = 6) String glob,
      @ForAll @Chars({'a', 'b'}) @StringLength(max = 7) String text) {
    assertThat(Glob.fileName(glob).matches(text))
        .isEqualTo(text.matches(glob.replace('?', '.').replace("*", ".*")));
  }

  @Property(seed = "4", tries = 3000)
  void globsThatMatchTheSameTextOverlap(
      @ForAll @Chars({'a', 'b', '*'}) @StringLength(max = 4) String one,
      @ForAll @Chars({'a', 'b', '*'}) @StringLength(max = 4) String other,
      @ForAll @Chars({'a', 'b'}) @StringLength(max = 4) String text) {
    boolean both = Glob.stars(one).matches(text) && Glob.stars(other).matches(text);
    assertThat(!both || Glob.stars(one).overlaps(Glob.stars(other))).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          .env,           .env,                 true,  true
          .env,           a/b/.env,             true,  true
          .env,           .env.example,         false, false
          .env,           /home/me/.env,        false, true
          app,            x,                    false, false
          ./.env,         a/.env,               false, false
          *.pem,          keys/.a.pem,          true,  true
          secrets/,       a/secrets/b/c,        true,  true
          src/*.java,     src/A.java,           true,  true
          src/*.java,     src/b/A.java,         false, false
          src/*.java,     lib/src/A.java,       false, false
          src/**/*.java,  src/A.java,           true,  true
          src/**/*.java,  src/b/c/A.java,       true,  true
          src/**,         src/../pom.xml,       false, false
          **,             /tmp/x,               false, true
          .,              a/b,                  true,  true
          /etc/**,        /etc/hosts,           true,  true
          /secrets,       secrets/a,            false, true
          /work/app/src,  src/a,                true,  true
          v[0-9]?.sql,    v12.sql,              true,  true
          v[!0-9].sql,    v1.sql,               false, false
          \\[id].ts,      [id].ts,              true,  true
          """)
  void pathsMatchAsInGitignore(String pattern, String path, boolean forAllow, boolean forDeny) {
    List<String> names = PathPattern.resolve(WORKSPACE, path);
    assertThat(PathPattern.parse(pattern).matches(WORKSPACE, names, false)).isEqualTo(forAllow);
    assertThat(PathPattern.parse(pattern).matches(WORKSPACE, names, true)).isEqualTo(forDeny);
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          Example.com.,     EXAMPLE.com,      true
          example.com,      example.com.,     true
          example.com,      a.example.com,    false
          *.example.com,    a.b.example.com,  true
          *.example.com,    example.com,      false
          *.example.com,    badexample.com,   false
          example.com:443,  example.com,      true
          example.com:22,   example.com,      false
          [::1],            ::1,              true
          *,                anything,         true
          """)
  void hostsMatchByNameAndPort(String pattern, String host, boolean expected) {
    assertThat(HostPattern.parse(pattern).matches(host, 443)).isEqualTo(expected);
  }
}
