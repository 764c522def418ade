package dev.reeve.agent.workspace;

import dev.reeve.resource.snapshot.RawPaths;
import java.util.Arrays;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The kinds of file that may hold a secret, and what is left of each without it. Text is raw bytes.
 */
enum SecretFile {
  /** Secret by its name. */
  WHOLE,
  /** Secret if it holds a private key. */
  KEY,
  /** Settings that builds need, among which there may be a credential. */
  SETTINGS,
  GIT_CONFIG;

  private static final Pattern TEMPLATE =
      Pattern.compile("\\.(example|sample|template|dist)(\\.|$)");
  private static final Set<String> SECRET_NAMES =
      Set.of(
          ".env",
          ".envrc",
          ".netrc",
          ".git-credentials",
          "id_rsa",
          "id_dsa",
          "id_ecdsa",
          "id_ed25519");
  private static final Set<String> KEY_STORES = Set.of("p12", "pfx", "jks", "keystore");

  /** A value that only names a variable is no secret. */
  private static final Pattern CREDENTIAL_LINE =
      Pattern.compile(
          "(?i)(?:npmAuthToken|npmAuthIdent|_authToken|_auth|_password|\\bpassword|\\bextraheader|\\bkey)[\"']?[ \\t]*+[=:]"
              + "[ \\t]*+(?![\"']?\\$\\{\\w++(?:\\?|:?-)?}[\"']?\\s*+$)\\S");

  /** YAML may put the value on the lines below its key. */
  private static final Pattern CREDENTIAL_BLOCK =
      Pattern.compile(
          "(?m)^( *+)[\"']?npmAuth(?:Token|Ident)[\"']? *+:.*+\\R(?:\\1 ++[^#\\s].*+\\R?)++");

  private static final Pattern URL_CREDENTIAL =
      Pattern.compile("(?i)(https?://)(?!\\$\\{)[^/\\s]+@");

  static @Nullable SecretFile at(String directory, String name) {
    String extension = name.substring(name.lastIndexOf('.') + 1);
    if (SECRET_NAMES.contains(name)
        || (name.startsWith(".env.") && !TEMPLATE.matcher(name).find())
        || (name.contains(".") && KEY_STORES.contains(extension))) {
      return WHOLE;
    } else if (name.endsWith(".pem") || name.endsWith(".key")) {
      return KEY;
    } else if (name.equals(".npmrc") || name.equals(".yarnrc.yml") || name.equals(".pypirc")) {
      return SETTINGS;
    }
    return name.equals("config") && RawPaths.isInGit(directory) ? GIT_CONFIG : null;
  }

  static boolean mayBeAt(String path) {
    return at(RawPaths.parent(path), RawPaths.name(path)) != null;
  }

  /** The same text if it holds no secret. */
  String redact(String text) {
    return switch (this) {
      case WHOLE -> "";
      case KEY -> text.contains("PRIVATE KEY") ? "" : text;
      case SETTINGS, GIT_CONFIG ->
          Arrays.stream(CREDENTIAL_BLOCK.matcher(text).replaceAll("").split("(?<=\n)", -1))
              .filter(line -> !CREDENTIAL_LINE.matcher(line).find())
              .map(line -> URL_CREDENTIAL.matcher(line).replaceAll("$1"))
              .collect(Collectors.joining());
    };
  }
}
