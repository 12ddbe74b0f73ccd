import { GeistMono } from "geist/font/mono";
import { GeistSans } from "geist/font/sans";
import type { Metadata } from "next";
import { cookies } from "next/headers";
import { NuqsAdapter } from "nuqs/adapters/next/app";
import type { ReactNode } from "react";
import { currentViewer } from "../data/project.ts";
import { Views } from "../features/shell/sections.tsx";
import { TopBar } from "../features/shell/top-bar.tsx";
import "./globals.css";

export const metadata: Metadata = { title: { default: "Spanreel", template: "%s · Spanreel" } };

export default async function Layout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const theme = (await cookies()).get("spanreel-theme")?.value;
  const viewer = await currentViewer();
  return (
    <html lang="en" data-theme={theme} className={`${GeistSans.variable} ${GeistMono.variable}`}>
      <body>
        <NuqsAdapter>
          {viewer && <TopBar viewer={viewer} />}
          {viewer && <Views />}
          <main id="main" className="mx-auto flex max-w-[110rem] flex-col gap-3 p-3 md:px-6 md:py-4">
            {children}
          </main>
        </NuqsAdapter>
      </body>
    </html>
  );
}
