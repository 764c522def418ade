package dev.reeve.cli.turn;

import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;

/**
 * Gives a signal another meaning for a while. The JDK's only means is {@code sun.misc.Signal},
 * which javac warns of unless it is reached by reflection.
 */
final class Signal implements AutoCloseable {
  private final Object signal;
  private final Method handle;
  private final Object previous;

  Signal(String name, Runnable action) {
    try {
      Class<?> signalType = Class.forName("sun.misc.Signal");
      Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
      var run =
          MethodHandles.publicLookup()
              .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
              .bindTo(action);
      Object handler =
          MethodHandleProxies.asInterfaceInstance(
              handlerType, MethodHandles.dropArguments(run, 0, signalType));
      signal = signalType.getConstructor(String.class).newInstance(name);
      handle = signalType.getMethod("handle", signalType, handlerType);
      previous = handle.invoke(null, signal, handler);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This JDK cannot handle signals", e);
    }
  }

  @Override
  public void close() {
    try {
      handle.invoke(null, signal, previous);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This JDK cannot handle signals", e);
    }
  }
}
