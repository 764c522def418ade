package dev.reeve.resource.oauth;

import dev.reeve.base.http.Http;
import dev.reeve.base.lease.Leases;
import dev.reeve.base.lease.Locks;
import dev.reeve.base.redis.OneShots;
import dev.reeve.record.secret.KeyDirectory;
import dev.reeve.record.secret.SecretDocuments;
import java.net.InetAddress;
import java.net.URI;
import java.time.InstantSource;
import java.util.function.Function;

/** Reeve as an OAuth client: its side that runs unattended, and its side that needs a person. */
public record OAuth(Tokens tokens, Consents consents) {
  /** Where the API takes the browser that comes back from a sign-in. */
  public static final String CALLBACK_PATH = "/oauth/callback";

  /** What all the processes of a home share. */
  public record Stores(
      SecretDocuments secrets,
      KeyDirectory keys,
      OneShots oneShots,
      Leases leases,
      ConsentCards cards) {}

  record Parts(Grants grants, Discovery discovery, Clients clients, Challenges challenges) {}

  /** {@code resources} gives the server of a name, or fails. */
  public static OAuth on(
      Stores stores, Http http, URI redirect, Function<String, Resource> resources) {
    var requests = new Requests(http, new AddressCheck(InetAddress::getAllByName));
    var parts =
        new Parts(
            new Grants(stores.secrets(), new TokenEndpoint(requests)),
            new Discovery(requests),
            new Clients(requests, stores.secrets(), new Locks(stores.leases()), redirect),
            new Challenges(stores.cards().database()));
    var attempts = new Attempts(stores.oneShots(), stores.keys(), InstantSource.system());
    return new OAuth(
        new Tokens(parts, stores.cards()),
        new Consents(resources, parts, attempts, stores.cards()));
  }
}
