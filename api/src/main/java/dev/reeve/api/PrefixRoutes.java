package dev.reeve.api;

import dev.reeve.agent.prefix.PrefixReport;
import dev.reeve.agent.prefix.Prefixes;
import dev.reeve.assembly.Reeve;
import dev.reeve.base.db.Page;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping(ApiConfiguration.V1)
@Tag(name = "Status")
final class PrefixRoutes {
  private final Supplier<Prefixes> prefixes;

  PrefixRoutes(Reeve reeve) {
    prefixes = reeve.prefixes();
  }

  @GetMapping("/roles/{name}/prefix")
  @Operation(
      summary = "Itemise a role's first request on each of its runtimes, calling no provider")
  Page<PrefixReport> getPrefix(
      @PathVariable String name,
      @RequestParam(required = false) @Nullable String runtime,
      @RequestParam(required = false) @Nullable String project)
      throws InterruptedException {
    return new Page<>(prefixes.get().of(name, runtime, project), null);
  }
}
