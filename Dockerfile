FROM python:3.11-slim-bookworm AS build
RUN python -m venv /opt/triselect
WORKDIR /source
COPY . .
RUN /opt/triselect/bin/pip install --no-cache-dir --constraint requirements.txt . \
    && /opt/triselect/bin/triselect fetch-model /opt/triselect/model

FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 --no-create-home triselect \
    && install --directory --owner triselect --mode 700 /data
COPY --from=build /opt/triselect /opt/triselect
ENV PATH=/opt/triselect/bin:$PATH \
    TRISELECT_MODEL=/opt/triselect/model \
    TRISELECT_DATA=/data \
    PYTHONUNBUFFERED=1 \
    MALLOC_ARENA_MAX=2
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["triselect"]
CMD ["serve", "--host", "0.0.0.0"]
