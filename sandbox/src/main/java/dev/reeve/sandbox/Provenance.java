package dev.reeve.sandbox;

/**
 * What a container is made by, and of.
 *
 * @param backend {@code docker} or {@code podman}
 * @param imageDigest the image's id, which covers its settings and every layer
 */
public record Provenance(String backend, String version, String image, String imageDigest) {}
