# A Linux for the course, on a Mac or anywhere else. The image and the packages exist for both x86
# and Arm. The first `make` fetches nvcc with pip, and Check with apt-get download.
FROM debian:bookworm-slim

RUN apt-get update && \
    apt-get install --yes --no-install-recommends make gcc g++ python3-pip git clangd && \
    rm -rf /var/lib/apt/lists/*

RUN useradd --create-home --shell /bin/bash student
USER student
