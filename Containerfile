# Alpha Table's image. compose.yaml puts HTTPS in front of it: see docs/hosting.md.

FROM docker.io/library/python:3.11-slim AS build
COPY . /source
RUN python -m venv /opt/alpha-table
RUN /opt/alpha-table/bin/pip install --no-cache-dir --constraint /source/constraints.txt /source

FROM docker.io/library/python:3.11-slim
COPY --from=build /opt/alpha-table /opt/alpha-table
RUN useradd --uid 10001 --user-group --no-create-home alpha-table
# A new volume takes its owner and its mode from this folder.
RUN install --directory --owner 10001 --group 10001 --mode 700 /data

USER 10001:10001
ENV PATH=/opt/alpha-table/bin:$PATH ALPHA_DATA_DIR=/data PYTHONUNBUFFERED=1
WORKDIR /data
VOLUME /data
EXPOSE 8000

# The first start after an upgrade copies the database before it listens.
HEALTHCHECK --start-period=5m --timeout=10s \
  CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/healthz'); assert c.getresponse().status == 200"]

ENTRYPOINT ["alpha-table"]
CMD ["serve", "--host", "0.0.0.0"]
