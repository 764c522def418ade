package dev.reeve.channel.telegram.mtproto;

import com.google.common.base.Suppliers;
import com.google.common.io.MoreFiles;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The Telegram accounts that are logged in, each in a directory of its own. One is open only for
 * the length of a call, so every process of a home can use it.
 */
public final class Accounts {
  /** A logged-in user, and the application that they logged in with. */
  public record Account(String name, long user, int apiId, String apiHash) {
    @Override
    public String toString() {
      return name;
    }
  }

  interface Work<T> {
    T with(TdClient client) throws InterruptedException, IOException;
  }

  public static final String DEFAULT = "default";

  private static final Pattern NAME = Pattern.compile("[a-z0-9][a-z0-9_-]{0,31}");
  private static final String FILE = "account.json";
  private static final ReentrantLock ONE_CLIENT = new ReentrantLock();

  private final Path root;
  private final Supplier<TdJson> library;

  public Accounts(Path home, Supplier<TdJson> library) {
    root = home.resolve("telegram");
    this.library = Suppliers.memoize(library::get);
  }

  public List<Account> list() {
    if (!Files.isDirectory(root)) {
      return List.of();
    }
    try (Stream<Path> directories = Files.list(root)) {
      return directories
          .map(directory -> directory.resolve(FILE))
          .filter(Files::exists)
          .sorted()
          .map(file -> Json.MAPPER.readValue(file, Account.class))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Optional<Account> named(String name) {
    return list().stream().filter(account -> account.name().equals(name)).findFirst();
  }

  public Optional<Account> ofUser(long user) {
    return list().stream().filter(account -> account.user() == user).findFirst();
  }

  /**
   * Ends the login and removes what was kept of the account.
   *
   * @return whether Telegram confirmed the end
   */
  public boolean logOut(String name) throws InterruptedException {
    Account account = named(name).orElseThrow(() -> notLoggedIn(name));
    return open(
        name,
        account.apiId(),
        account.apiHash(),
        client -> {
          boolean confirmed =
              !TdClient.isError(client.attempt(TdRequests.logOut())) && client.awaitClosed();
          client.close();
          MoreFiles.deleteRecursively(directory(name));
          return confirmed;
        });
  }

  static Failure notLoggedIn(String name) {
    return Failure.invalid(
        "telegram_not_logged_in",
        "The Telegram account " + name + " is not logged in. Run `reeve telegram login`.");
  }

  <T> T use(Account account, Work<T> work) throws InterruptedException {
    return open(
        account.name(),
        account.apiId(),
        account.apiHash(),
        client -> {
          // A login to the same name may have put another user there since it was looked up.
          if (!client.state().equals(TdClient.READY)
              || !named(account.name()).equals(Optional.of(account))) {
            throw notLoggedIn(account.name());
          }
          return work.with(client);
        });
  }

  /** Throws unless the name and the library are usable. */
  void check(String name) {
    var _ = directory(name);
    var _ = library.get();
  }

  void forget(String name) throws IOException {
    Files.deleteIfExists(directory(name).resolve(FILE));
  }

  void save(Account account) throws IOException {
    Path directory = directory(account.name());
    Path draft =
        Files.writeString(Files.createTempFile(directory, ".new-", ""), Json.write(account));
    Files.move(draft, directory.resolve(FILE), StandardCopyOption.ATOMIC_MOVE);
  }

  <T> T open(String name, int apiId, String apiHash, Work<T> work) throws InterruptedException {
    Path directory = directory(name);
    ONE_CLIENT.lockInterruptibly();
    try {
      Files.createDirectories(
          directory,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      try (var file =
              FileChannel.open(
                  root.resolve(name + ".lock"),
                  StandardOpenOption.CREATE,
                  StandardOpenOption.WRITE);
          var _ = file.lock();
          var client = new TdClient(library.get())) {
        var _ = client.call(TdRequests.parameters(directory.resolve("database"), apiId, apiHash));
        return work.with(client);
      }
    } catch (IOException e) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      throw Failure.unavailable(
          "telegram_account_unusable", "The account " + name + " cannot be used: " + e);
    } finally {
      ONE_CLIENT.unlock();
    }
  }

  private Path directory(String name) {
    if (!NAME.matcher(name).matches()) {
      throw Failure.invalid(
          "invalid_account", "An account's name is up to 32 small letters, digits, - and _.");
    }
    return root.resolve(name);
  }
}
