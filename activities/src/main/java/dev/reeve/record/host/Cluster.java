package dev.reeve.record.host;

import dev.reeve.base.db.Database;
import dev.reeve.base.redis.Bus;
import dev.reeve.record.artifact.Artifacts;

/** The stores that let homes work together. Making them asks nothing of any server. */
public record Cluster(Membership self, Hosts hosts, Placements placements, Errands errands) {
  public static Cluster on(Database database, Bus bus, Artifacts artifacts) {
    var self = new Membership(database);
    return new Cluster(
        self,
        new Hosts(database),
        new Placements(database, self),
        new Errands(database, bus, self, artifacts));
  }
}
