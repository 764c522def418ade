package dev.reeve.api;

import dev.reeve.assembly.Reeve;
import dev.reeve.base.db.Page;
import dev.reeve.record.host.Host;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping(ApiConfiguration.V1)
@Tag(name = "Hosts")
final class HostRoutes {
  private final Reeve reeve;

  HostRoutes(Reeve reeve) {
    this.reeve = reeve;
  }

  @GetMapping("/hosts")
  @Operation(summary = "List the homes that use this database, oldest first")
  Page<Host> listHosts() {
    return new Page<>(reeve.cluster().stores().hosts().list(), null);
  }

  @DeleteMapping("/hosts/{name}")
  @Operation(summary = "Stop waiting for a host that will not come back")
  Host removeHost(@PathVariable String name) {
    Host removed = reeve.cluster().stores().hosts().remove(name);
    reeve.releases().lookAgain();
    return removed;
  }
}
