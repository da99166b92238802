# Untested: this image has not been built or run. Build it from the project's top folder.
FROM node:22-bookworm AS build
WORKDIR /app
COPY . .
RUN npm ci && npm prune --omit=dev --ignore-scripts

FROM node:22-bookworm-slim
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/bin bin
COPY --from=build /app/dist dist
COPY --from=build /app/migrations migrations
RUN ln -s /app/bin/skrya-store.cjs /usr/local/bin/skrya-store && install -d -o node /data
USER node
ENV SKRYA_DATA_ROOT=/data
EXPOSE 8710
HEALTHCHECK CMD ["node", "-e", "fetch('http://127.0.0.1:8710/healthz').then((it) => process.exit(it.ok ? 0 : 1))"]
ENTRYPOINT ["skrya-store"]
CMD ["serve", "--host", "0.0.0.0"]
