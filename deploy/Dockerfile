FROM node:24-bookworm-slim AS build
WORKDIR /src
COPY . .
RUN npm run build && npm pack --ignore-scripts --pack-destination /tmp

FROM node:24-bookworm-slim
RUN --mount=from=build,source=/tmp,target=/packed \
    npm install --global --ignore-scripts /packed/tapfarm-*.tgz && npm cache clean --force
USER node
ENV TAPFARM_HOST=0.0.0.0
EXPOSE 7420
CMD ["tapfarm", "server"]
