# Alpha Table behind Caddy, which gets and renews the certificate. See "Keep a server on" in docs/hosting.md.
name: alpha-table

services:
  table:
    build:
      context: .
      dockerfile: Containerfile
    restart: unless-stopped
    environment:
      ALPHA_PUBLIC_URL: https://${ALPHA_DOMAIN:?Put ALPHA_DOMAIN=table.example.org in a file called .env}
      # Only Caddy can connect, and it replaces what a visitor puts in these headers. So never publish port 8000.
      ALPHA_TRUSTED_PROXIES: "*"
    volumes:
      - data:/data

  https:
    image: docker.io/library/caddy:2
    restart: unless-stopped
    depends_on:
      - table
    # This is the user who owns the volume.
    user: "10001:10001"
    sysctls:
      net.ipv4.ip_unprivileged_port_start: 0
    ports:
      - "80:80"
      - "443:443"
    environment:
      ALPHA_DOMAIN: ${ALPHA_DOMAIN}
      # The certificates go in the volume's `caddy` folder. The image's own /data belongs to root.
      XDG_DATA_HOME: /volume
      XDG_CONFIG_HOME: /tmp
    volumes:
      - data:/volume
      - ./docs/examples/Caddyfile:/etc/caddy/Caddyfile:ro,z

volumes:
  data:
