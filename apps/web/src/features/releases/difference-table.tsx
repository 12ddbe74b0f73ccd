import type { Side } from "@spanreel/store/releases/measure";
import { plural } from "@spanreel/trace";
import clsx from "clsx";
import type { ReactNode } from "react";
import { href } from "../../data/params.ts";
import { Link } from "../../ui/link.tsx";
import { type Compared, formatChange, formatMean, titleOf } from "./measure-text.ts";
import { releaseName } from "./release-names.ts";

export function DifferenceTable({
  differences,
  sides,
}: {
  differences: Compared[];
  sides: [Side, Side];
}): ReactNode {
  return (
    <table aria-label="Differences" className="data-table table-fixed max-sm:[&_:is(td,th)]:px-2">
      <thead>
        <tr>
          <th>Measure</th>
          {sides.map(({ release, runs }, at) => (
            <th key={at} className="w-18 truncate py-1 text-right sm:w-40">
              <span className="block truncate whitespace-normal wrap-anywhere">
                {releaseName(release.id)}
              </span>
              <span className="font-normal">{plural(runs, "run")}</span>
            </th>
          ))}
          <th className="w-28 text-right sm:w-64">Change</th>
          <th className="w-36 max-md:hidden">Reading</th>
        </tr>
      </thead>
      <tbody>
        {differences.map((one) => (
          <tr key={`${one.group} ${one.name}`} className="align-top">
            <td className="wrap-anywhere">
              <span className="font-medium">{titleOf(one)}</span>
              <div className="md:hidden">
                <Reading {...one} />
              </div>
            </td>
            <Figure of={one} figure={one.a} side={sides[0]} />
            <Figure of={one} figure={one.b} side={sides[1]} />
            <td className="text-right">
              {one.change && (
                <>
                  {formatChange(one, one.change.value)}
                  {one.unit === "share" && " points"}{" "}
                  <span className="text-xs text-muted max-sm:block">
                    ({formatChange(one, one.change.low)} to {formatChange(one, one.change.high)})
                  </span>
                </>
              )}
            </td>
            <td className="max-md:hidden">
              <Reading {...one} />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Figure({ of, figure, side }: { of: Compared; figure: Compared["a"]; side: Side }): ReactNode {
  const { release, runs, from } = side;
  const text = formatMean(of, figure.mean);
  const query = {
    agent: release.agent || null,
    release: release.id,
    ...of.query,
    from: from?.toISOString(),
    range: "all",
  };
  return (
    <td className="text-right">
      {figure.mean ? (
        <Link
          href={href("/traces", query)}
          className="link"
          aria-label={`${titleOf(of)} on ${releaseName(release.id)}: ${text}`}
        >
          {text}
        </Link>
      ) : (
        text
      )}
      {figure.runs > 0 && figure.runs < runs && (
        <span className="text-xs text-muted max-sm:block"> of {figure.runs}</span>
      )}
    </td>
  );
}

function Reading({ direction, isBad, group }: Compared): ReactNode {
  if (direction === "too-few") return <span className="text-muted">Too few runs</span>;
  if (direction === "unclear") return <span className="text-muted">No clear change</span>;
  const isHigher = direction === "higher";
  if (!isBad || group === "resource")
    return <span className="badge text-ink">{isHigher ? "Higher" : "Lower"}</span>;
  return (
    <span className={clsx("badge", isHigher ? "text-danger" : "text-pass")}>
      {isHigher ? "Worse" : "Better"}
    </span>
  );
}
