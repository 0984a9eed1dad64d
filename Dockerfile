# NOT BUILT HERE: no test builds or runs this image, since the project's CI has no
# container engine. It only wraps the static binary that "make build" makes.
#
#   docker build -t preflight .
#   docker run -p 127.0.0.1:8080:8080 -v preflight-data:/data preflight
#   docker run -v "$PWD:/work:ro" -w /work preflight check tools.json requirements.json

FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=dev
RUN make build VERSION="$VERSION" && mkdir /data

FROM scratch
# The certificates are for "capture --url" and for PostgreSQL over TLS.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /src/bin/preflight /src/LICENSE /
COPY --from=build --chown=65532:65532 /data /data
COPY --from=build --chown=65532:65532 /data /tmp
USER 65532:65532
VOLUME /data
EXPOSE 8080
ENTRYPOINT ["/preflight"]
CMD ["serve", "--listen", "0.0.0.0:8080", "--data-dir", "/data"]
