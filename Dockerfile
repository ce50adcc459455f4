FROM python:3.12-slim-bookworm AS build
WORKDIR /source
RUN python -m venv /opt/wingover
COPY requirements.txt ./
RUN /opt/wingover/bin/pip install --no-cache-dir -r requirements.txt
COPY . ./
RUN /opt/wingover/bin/pip install --no-cache-dir --no-deps .

FROM python:3.12-slim-bookworm
# The fonts draw names in any script. Pillow needs FriBiDi to shape Arabic, Indic scripts and emoji.
RUN apt-get update \
    && apt-get install -y --no-install-recommends fonts-noto-core fonts-noto-cjk fonts-noto-color-emoji libfribidi0 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home wingover \
    && install -d -o wingover -g wingover -m 700 /data
COPY --from=build /opt/wingover /opt/wingover
ENV PATH=/opt/wingover/bin:$PATH WINGOVER_DATA=/data PYTHONUNBUFFERED=1
USER 10001
WORKDIR /data
VOLUME /data
HEALTHCHECK --interval=30s --timeout=15s --start-period=2m CMD ["wingover", "health"]
ENTRYPOINT ["wingover"]
CMD ["serve"]
