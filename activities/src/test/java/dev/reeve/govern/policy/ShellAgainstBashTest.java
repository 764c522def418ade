package dev.reeve.govern.policy;

import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.resource.brain.Glob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;

/** Runs generated scripts in real bash, where a program named "probe" records its arguments. */
class ShellAgainstBashTest {
  private static final String SEPARATOR = "\037";
  private static final String END = "\036";

  /** Each runs the script that it is given at least once, and succeeds. */
  private static final List<UnaryOperator<String>> CONSTRUCTS =
      List.of(
          script -> "( " + script + "\n)",
          script -> "{ " + script + "\n} 2>&1 | cat",
          script -> "if true; then " + script + "\nfi",
          script -> "for i in 1; do " + script + "\ndone",
          script -> "while :; do " + script + "\nbreak; done",
          script -> "case a in b|c) ;; (a) " + script + "\n;; esac",
          script -> "( f() { " + script + "\n}; f )",
          script -> ": $( " + script + "\n)",
          script -> ": \"a ${unset:-$( " + script + "\n)} b\"",
          script -> ": $(( (1 << 2) + 1$(probe sum) ))\n" + script,
          script -> "[[ -z $( " + script + "\n) ]]",
          script -> "cat <( " + script + "\n)",
          script -> ": `" + script.replace("\\", "\\\\").replace("`", "\\`") + "\n`",
          script -> "eval " + quote(script),
          script -> "bash -ec " + quote(script),
          script -> "bash <<< " + quote(script),
          script -> document(": <<", "it's $( " + script + "\n)", false),
          script -> document("bash <<", script, true),
          script -> document(": <<", "probe never $(probe never)", true) + script,
          script -> ": " + quote("$(probe never)") + " # ; probe never '\n" + script);

  private static Path directory;

  @BeforeContainer
  static void createProbe() throws IOException {
    directory = Files.createTempDirectory("probe");
    Path probe = directory.resolve("probe");
    Files.writeString(
        probe,
        "#!/bin/sh\nIFS='"
            + SEPARATOR
            + "'\nset -- probe \"$@\"\nprintf '%s"
            + END
            + "' \"$*\" >> \"$LOG\"\n");
    Files.setPosixFilePermissions(probe, PosixFilePermissions.fromString("rwx------"));
  }

  @AfterContainer
  static void removeProbe() throws IOException {
    Files.deleteIfExists(directory.resolve("log"));
    Files.delete(directory.resolve("probe"));
    Files.delete(directory);
  }

  @Property(seed = "21", tries = 120)
  void theParserFindsExactlyTheCommandsThatBashRuns(@ForAll("scripts") String script)
      throws Exception {
    List<Part> parts = Parts.of(script);

    assertThat(parts).noneMatch(Part::isObscure);
    assertThat(probes(parts).stream().map(ShellAgainstBashTest::joined).collect(toSet()))
        .isEqualTo(run(script));
  }

  @Property(seed = "22", tries = 400)
  void inAJumbleWhateverBashRunsIsSeenOrSaidToBeUnknown(@ForAll("jumbles") String script)
      throws Exception {
    List<Part> parts = Parts.of(script);

    if (parts.stream().noneMatch(Part::isObscure)) {
      assertThat(run(script))
          .allMatch(call -> probes(parts).stream().anyMatch(words -> fits(words, call)));
    }
  }

  @Provide
  Arbitrary<String> scripts() {
    Arbitrary<String> word =
        Arbitraries.of(
                "a",
                "-x",
                "'b c'",
                "\"d'e\"",
                "\\;",
                "\\\\",
                "\"\\$f\\g\"",
                "''",
                "$'\\x41\\t\\''",
                "h\\\ni",
                "j#",
                "'#'",
                "\"(\"",
                "')'",
                "'`'",
                "k=l",
                "done",
                "}",
                "'<<E'",
                "$\"m\"")
            .list()
            .ofMinSize(1)
            .ofMaxSize(3)
            .map(pieces -> String.join("", pieces));
    Arbitrary<String> simple =
        Combinators.combine(
                Arbitraries.of(
                    "",
                    "A=1 ",
                    "2>/dev/null ",
                    "env -u B C=2 ",
                    "command ",
                    "timeout -s INT 9 ",
                    "nice -n 1 ",
                    "time ",
                    "true && "),
                Arbitraries.of("probe", "./probe", "p'ro'be", "\\probe"),
                word.list().ofMaxSize(3))
            .as((prefix, program, words) -> prefix + program + " " + String.join(" ", words));
    return Arbitraries.recursive(
        () -> simple,
        inner ->
            Combinators.combine(Arbitraries.of(CONSTRUCTS), inner, simple)
                .as((construct, script, next) -> construct.apply(script) + "\n" + next),
        0,
        4);
  }

  @Provide
  Arbitrary<String> jumbles() {
    Arbitrary<String> noise =
        Arbitraries.of(
            " ",
            " ",
            "\n",
            "\n",
            ";",
            "|",
            "&&",
            "'",
            "\"",
            "`",
            "\\",
            "#",
            "$",
            "$(",
            "(",
            ")",
            "((",
            "))",
            "${x:-",
            "{ ",
            "}",
            "[[ ",
            " ]]",
            "[",
            "]",
            "<<E",
            "<<'E'",
            "\nE\n",
            "<<<",
            "x=",
            "! ",
            "eval ",
            "\\\n",
            ": ",
            "$'",
            "case x in x)",
            ";;",
            " esac");
    return Arbitraries.oneOf(noise, noise, Arbitraries.of("probe a", " probe b ", "\nprobe c\n"))
        .list()
        .ofMinSize(3)
        .ofMaxSize(10)
        .map(pieces -> String.join("", pieces));
  }

  private static Set<String> run(String script) throws IOException, InterruptedException {
    Path log = Files.writeString(directory.resolve("log"), "");
    ProcessBuilder builder =
        new ProcessBuilder("bash", "--norc", "-c", "--", script)
            .directory(directory.toFile())
            .redirectErrorStream(true);
    builder.environment().clear();
    builder.environment().put("PATH", directory + ":/usr/bin:/bin");
    builder.environment().put("LOG", log.toString());
    builder.environment().put("FUNCNEST", "8");
    Process bash = builder.start();
    bash.getOutputStream().close();
    bash.getInputStream().readAllBytes();
    assertThat(bash.waitFor(30, SECONDS)).isTrue();
    return Arrays.stream(Files.readString(log).split(END))
        .filter(call -> !call.isEmpty())
        .collect(toSet());
  }

  private static List<List<Word>> probes(List<Part> parts) {
    return parts.stream()
        .map(part -> part.command().words())
        .filter(words -> !words.isEmpty() && words.getFirst().baseName().equals("probe"))
        .toList();
  }

  private static String joined(List<Word> words) {
    return "probe"
        + words.stream().skip(1).map(word -> SEPARATOR + word.shape()).collect(joining());
  }

  private static boolean fits(List<Word> words, String call) {
    return words.stream().anyMatch(Word::isMany)
        || Glob.stars(joined(words).replace(Word.UNKNOWN, '*')).matches(call);
  }

  private static String quote(String text) {
    return "'" + text.replace("'", "'\\''") + "'";
  }

  private static String document(String command, String body, boolean quoted) {
    String delimiter = "END" + body.length() + "_";
    return command
        + (quoted ? quote(delimiter) : delimiter)
        + "\n"
        + body
        + "\n"
        + delimiter
        + "\n";
  }
}
