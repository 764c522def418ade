package dev.reeve.agent.workspace;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.reeve.sandbox.Mount;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Asks git what its index holds of files that look secret. */
final class StagedSecrets {
  /** git answers from the file's own directory, so that a submodule's index counts too. */
  private static final String READ_STAGED =
      """
      while IFS= read -r -d '' path; do
        if size=$(git -C "${path%/*}" cat-file -s ":./${path##*/}" 2>/dev/null) && ((size <= 1048576)); then
          git -C "${path%/*}" cat-file blob ":./${path##*/}" | base64 -w 0
          echo
        else
          echo -
        fi
      done
      """;

  private StagedSecrets() {}

  /** The raw text of those that git tracks, by their raw paths. */
  static Map<String, String> read(
      JailedGit git, Path workspace, List<Mount> mounts, List<SecretSearch.Found> secrets)
      throws InterruptedException {
    if (secrets.isEmpty()) {
      return Map.of();
    }
    String paths =
        secrets.stream().map(secret -> "./" + secret.path() + "\0").collect(Collectors.joining());
    byte[] output = git.run(workspace, mounts, READ_STAGED, List.of(), paths.getBytes(ISO_8859_1));
    List<String> lines = new String(output, ISO_8859_1).lines().toList();
    Map<String, String> staged = new HashMap<>();
    for (int i = 0; i < secrets.size(); i++) {
      if (!lines.get(i).equals("-")) {
        staged.put(
            secrets.get(i).path(),
            new String(Base64.getDecoder().decode(lines.get(i)), ISO_8859_1));
      }
    }
    return Collections.unmodifiableMap(staged);
  }
}
