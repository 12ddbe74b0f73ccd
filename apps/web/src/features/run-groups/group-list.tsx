import { countTraces } from "@spanreel/store/views/count-traces";
import { listFacets } from "@spanreel/store/views/facets";
import { GROUP_SORTS, type Grouping, listRunGroups } from "@spanreel/store/views/run-groups";
import { MessagesSquare, Users, X } from "lucide-react";
import type { ReactNode } from "react";
import { href, offsetIn, type Query, type SearchParams, single } from "../../data/params.ts";
import { currentProject } from "../../data/project.ts";
import { EmptyState } from "../../ui/empty-state.tsx";
import { Link } from "../../ui/link.tsx";
import { PageHeader } from "../../ui/page-header.tsx";
import { Pager } from "../../ui/pager.tsx";
import { OverviewFilters } from "../overview/overview-filters.tsx";
import { startOf } from "../overview/ranges.ts";
import { DemoNotice } from "../traces/demo-notice.tsx";
import { CutNotice } from "./cut-notice.tsx";
import { GroupTable } from "./group-table.tsx";

const LOOKS = {
  conversation: {
    title: "Conversations",
    icon: MessagesSquare,
    option: "conversationId",
    attribute: "gen_ai.conversation.id",
  },
  user: { title: "Users", icon: Users, option: "userId", attribute: "user.id" },
};
const PAGE = 50;

/** The whole page of conversations, or of users. */
export async function GroupList({
  grouping,
  search,
}: {
  grouping: Grouping;
  search: SearchParams;
}): Promise<ReactNode> {
  const { store, project } = await currentProject();
  const { title, icon, option, attribute } = LOOKS[grouping];
  const who = { agent: single(search.agent), model: single(search.model), user: single(search.user) };
  const from = startOf(single(search.range));
  const sort = GROUP_SORTS.find((name) => name === search.sort) ?? "lastSeen";
  const offset = offsetIn(search);
  const [{ groups, hasMore, cutAt }, facets, demoCount] = await Promise.all([
    listRunGroups(store, project, grouping, { filters: { ...who, from }, sort, offset, limit: PAGE }),
    listFacets(store, project),
    countTraces(store, project, { demo: true }),
  ]);
  const here = (changes: Query): string =>
    href(`/traces/${grouping}s`, { ...search, offset: null, ...changes });
  return (
    <>
      <PageHeader title={title} note="With the figures of their runs in this range">
        {who.user && (
          <Link href={here({ user: null })} className="button max-w-full" title="Remove this filter">
            <span className="truncate">user: {who.user}</span> <X />
          </Link>
        )}
        <OverviewFilters facets={facets} />
      </PageHeader>
      <DemoNotice count={demoCount} />
      <CutNotice cutAt={cutAt} />
      {groups.length > 0 ? (
        <div className="card overflow-hidden">
          <GroupTable
            grouping={grouping}
            groups={groups}
            sort={sort}
            sortLink={(by) => here({ sort: by })}
            within={{ ...who, from: (cutAt ?? from)?.toISOString() }}
          />
        </div>
      ) : (
        <EmptyState icon={icon} title={`No ${grouping} in this range`}>
          <p>
            A run names its {grouping} with the attribute <code>{attribute}</code>, or on Spanreel's runtime
            with the option <code>{option}</code>.
          </p>
        </EmptyState>
      )}
      <Pager
        previous={offset > 0 ? here({ offset: Math.max(0, offset - PAGE) }) : null}
        next={hasMore ? here({ offset: offset + PAGE }) : null}
      />
    </>
  );
}
