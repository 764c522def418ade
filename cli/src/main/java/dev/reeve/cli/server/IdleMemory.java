package dev.reeve.cli.server;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;

/**
 * Gives back the heap that a burst took, once the process has gone quiet. The serial collector
 * shrinks only in a full collection, which an idle server would never have.
 */
final class IdleMemory implements AutoCloseable {
  private final long initialHeap = heap();
  private final Thread watcher =
      Thread.ofPlatform().daemon().name("idle-memory").start(this::watch);

  @Override
  public void close() {
    watcher.interrupt();
  }

  private void watch() {
    var lulls = new Lulls();
    try {
      while (true) {
        Thread.sleep(Lulls.TICK);
        if (lulls.isTimeToRelease(cpuTime(), heap()) && heap() > initialHeap) {
          shrinkHeap();
          lulls.released(heap());
        }
      }
    } catch (InterruptedException _) {
      // The server is stopping.
    }
  }

  private static long heap() {
    return Runtime.getRuntime().totalMemory();
  }

  private static Duration cpuTime() {
    return ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO);
  }

  /** Only this collection leaves so little room, since a busy server would need many more. */
  private static void shrinkHeap() {
    var jvm = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
    String least = jvm.getVMOption("MinHeapFreeRatio").getValue();
    String most = jvm.getVMOption("MaxHeapFreeRatio").getValue();
    jvm.setVMOption("MinHeapFreeRatio", "0");
    jvm.setVMOption("MaxHeapFreeRatio", "5");
    System.gc();
    jvm.setVMOption("MaxHeapFreeRatio", most);
    jvm.setVMOption("MinHeapFreeRatio", least);
  }
}
