package dev.reeve.automation.planner;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Tasks by what they need. A need that names no task is left out of account. */
final class Graph {
  private final List<List<Task>> waves = new ArrayList<>();
  private final Map<String, Task> blocked = new LinkedHashMap<>();

  Graph(List<Task> tasks) {
    tasks.forEach(task -> blocked.put(task.id(), task));
    for (List<Task> wave = ready(); !wave.isEmpty(); wave = ready()) {
      waves.add(wave);
      wave.forEach(task -> blocked.remove(task.id()));
    }
  }

  /** Each wave holds the tasks that need only those of earlier waves. */
  List<List<Task>> waves() {
    return waves;
  }

  /** Each id needs the next, and the last is the first. */
  Optional<List<String>> cycle() {
    List<String> path = new ArrayList<>();
    Task task = blocked.values().stream().findFirst().orElse(null);
    while (task != null && !path.contains(task.id())) {
      path.add(task.id());
      task =
          blocked.get(task.needs().stream().filter(blocked::containsKey).findFirst().orElseThrow());
    }
    if (task == null) {
      return Optional.empty();
    }
    path.add(task.id());
    return Optional.of(path.subList(path.indexOf(task.id()), path.size()));
  }

  private List<Task> ready() {
    return blocked.values().stream()
        .filter(task -> task.needs().stream().noneMatch(blocked::containsKey))
        .toList();
  }
}
