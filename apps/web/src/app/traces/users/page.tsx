import type { Metadata } from "next";
import type { ReactNode } from "react";
import type { PageProps } from "../../../data/params.ts";
import { GroupList } from "../../../features/run-groups/group-list.tsx";

export const metadata: Metadata = { title: "Users" };

export default async function UsersPage({ searchParams }: PageProps): Promise<ReactNode> {
  return <GroupList grouping="user" search={await searchParams} />;
}
