ARG BUILD_IMAGE=docker.io/library/rust:1.95-bookworm
ARG RUNTIME_IMAGE=gcr.io/distroless/cc-debian12:nonroot

FROM ${BUILD_IMAGE} AS build
WORKDIR /build

# The dependencies get a layer of their own, which lasts until Cargo.toml or Cargo.lock changes.
COPY Cargo.toml Cargo.lock ./
RUN mkdir src && touch src/lib.rs && echo 'fn main() {}' > src/main.rs && cargo build --profile dist --locked --bin hustings

COPY build.rs ./
COPY profiles profiles
COPY tests/fixtures/rules tests/fixtures/rules
COPY src src
# COPY keeps old timestamps, and cargo would take the placeholders above for current.
RUN touch src/lib.rs src/main.rs && cargo build --profile dist --locked --bin hustings

FROM ${RUNTIME_IMAGE}
COPY --from=build /build/target/dist/hustings /usr/local/bin/hustings
USER 65532:65532
EXPOSE 8443 8080
ENTRYPOINT ["/usr/local/bin/hustings"]
CMD ["serve", "--listen=:8443", "--admin-listen=:8080"]
