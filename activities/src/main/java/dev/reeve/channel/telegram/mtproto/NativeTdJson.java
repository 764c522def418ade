package dev.reeve.channel.telegram.mtproto;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.reeve.base.failure.Failure;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import org.jspecify.annotations.Nullable;

/** libtdjson, through the foreign function API. */
public final class NativeTdJson implements TdJson {
  private final MethodHandle create;
  private final MethodHandle send;
  private final MethodHandle receive;
  private final MethodHandle execute;

  /** The library is a path, or a name for the system to find. */
  public NativeTdJson(String library) {
    try {
      // Its threads outlive any client, so it is never unloaded.
      SymbolLookup symbols = SymbolLookup.libraryLookup(library, Arena.global());
      create = bind(symbols, "td_create_client_id", FunctionDescriptor.of(JAVA_INT));
      send = bind(symbols, "td_send", FunctionDescriptor.ofVoid(JAVA_INT, ADDRESS));
      receive = bind(symbols, "td_receive", FunctionDescriptor.of(ADDRESS, JAVA_DOUBLE));
      execute = bind(symbols, "td_execute", FunctionDescriptor.of(ADDRESS, ADDRESS));
    } catch (IllegalArgumentException | java.util.NoSuchElementException _) {
      throw Failure.unavailable(
          "tdlib_missing",
          "TDLib could not be loaded from "
              + library
              + ". Install it, and set telegram.tdlib to the path of libtdjson.so.");
    }
    // Its log goes to standard error, and quotes messages.
    var _ = execute("{\"@type\": \"setLogVerbosityLevel\", \"new_verbosity_level\": 0}");
  }

  @Override
  public int createClient() {
    return (int) call(create);
  }

  @Override
  public void send(int client, String request) {
    try (Arena arena = Arena.ofConfined()) {
      var _ = call(send, client, arena.allocateFrom(request));
    }
  }

  @Override
  public @Nullable String receive() {
    return text(call(receive, 0.0));
  }

  /** For the few requests that need no client. */
  public @Nullable String execute(String request) {
    try (Arena arena = Arena.ofConfined()) {
      return text(call(execute, arena.allocateFrom(request)));
    }
  }

  private static MethodHandle bind(SymbolLookup symbols, String name, FunctionDescriptor shape) {
    return Linker.nativeLinker().downcallHandle(symbols.findOrThrow(name), shape);
  }

  private static Object call(MethodHandle function, Object... arguments) {
    try {
      return function.invokeWithArguments(arguments);
    } catch (Throwable e) {
      throw new IllegalStateException("TDLib could not be called", e);
    }
  }

  private static @Nullable String text(Object pointer) {
    var address = (MemorySegment) pointer;
    return address.address() == 0 ? null : address.reinterpret(Long.MAX_VALUE).getString(0);
  }
}
