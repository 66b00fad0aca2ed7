# Copy env.example to .env, fill it in, and run: docker compose up --build --detach
name: triselect

x-service: &service
  restart: unless-stopped
  logging:
    driver: local # Rotates, so that logs cannot fill the disk.

x-app: &app
  <<: *service
  build: ../..
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  env_file: .env
  environment:
    SITE_URL: https://${DOMAIN:?Set DOMAIN in .env}
    DATABASE_URL: postgres://triselect:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}@postgres/triselect
    REDIS_URL: redis://redis:6379/0
    LOG_FORMAT: json
    LOG_LEVEL: ${LOG_LEVEL:-INFO}
    FORWARDED_ALLOW_IPS: "*" # Only Caddy can reach the web server, and it sets these headers itself.
  volumes:
    - data:/data

services:
  web:
    <<: *app
    command: [web, --host, 0.0.0.0, --port, "8000"]
    depends_on:
      postgres: { condition: service_healthy }
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz')"]
      interval: 10s
      timeout: 20s
      start_period: 2m

  worker:
    <<: *app
    command: [worker]
    depends_on: &after-migrations
      web: { condition: service_healthy }
      redis: { condition: service_started }
    deploy:
      replicas: ${WORKERS:-2}

  scheduler:
    <<: *app
    command: [scheduler]
    depends_on: *after-migrations

  postgres:
    <<: *service
    image: postgres:15-bookworm
    # Its log would otherwise quote the values in a failed statement, tokens among them.
    command: [postgres, -c, log_min_error_statement=panic, -c, log_error_verbosity=terse, -c, max_connections=200]
    environment:
      POSTGRES_USER: triselect
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    shm_size: 256m
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, triselect]
      interval: 5s

  redis:
    <<: *service
    image: redis:7.0-bookworm
    command: [redis-server, --save, ""] # It only wakes workers and counts rates, so nothing is worth keeping.

  caddy:
    <<: *service
    image: caddy:2
    environment:
      DOMAIN: ${DOMAIN}
    ports: ["80:80", "443:443", "443:443/udp"]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - caddy:/data

volumes:
  data:
  postgres:
  caddy:
