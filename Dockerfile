# Reeve's package with its tools. Run `./dev dist` first, and see docs/install.md.
FROM docker.io/mambaorg/micromamba:2 AS micromamba

FROM docker.io/library/debian:13-slim
RUN apt-get update \
  && apt-get install --yes --no-install-recommends ca-certificates curl openssh-client tini \
  && rm -rf /var/lib/apt/lists/* \
  && useradd --uid 1000 --create-home reeve \
  && install --directory --owner reeve --group reeve /opt/cache /var/lib/reeve /var/lib/reeve/brain /var/lib/temporal
COPY --from=micromamba /bin/micromamba /usr/local/bin/micromamba
ADD target/reeve-*.tar.gz /opt
RUN ln --symbolic /opt/reeve-*/bin/reeve /usr/local/bin/reeve

USER reeve
ENV XDG_CACHE_HOME=/opt/cache REEVE_HOME=/var/lib/reeve
# The first command installs the tools and makes the start-up caches.
RUN MAMBA_ROOT_PREFIX=/tmp/mamba reeve --version \
  && rm -rf /tmp/mamba /opt/cache/conda \
  && ln --symbolic /opt/cache/reeve/tools-*/ /opt/cache/tools

WORKDIR /home/reeve
EXPOSE 7420
# Agents' commands leave orphans, which the JVM would not reap.
ENTRYPOINT ["tini", "--", "reeve"]
CMD ["up"]
