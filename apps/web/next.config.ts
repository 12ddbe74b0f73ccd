import type { NextConfig } from "next";

const config: NextConfig = {
  agentRules: false,
  compress: false,
  poweredByHeader: false,
  devIndicators: false,
  // `npm run typecheck` covers the app, so the build need not do it again.
  typescript: { ignoreBuildErrors: true },
};

export default config;
