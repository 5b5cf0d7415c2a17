import type { NextConfig } from 'next';

const config: NextConfig = {
  // Plain files, which the API serves.
  output: 'export',
  trailingSlash: true,
  // Types are checked by `npm run check`, so that a first start does not wait for them.
  typescript: { ignoreBuildErrors: true },
  experimental: { optimizePackageImports: ['@mantine/core', '@mantine/hooks'] },
};

export default config;
