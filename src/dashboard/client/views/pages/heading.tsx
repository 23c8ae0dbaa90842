import { href } from "../../api.js";
import { Heading, type Tab, Tabs } from "../../widgets/basics.js";

const WAYS = { pages: "List", search: "Search", sections: "Sections" };

export function PagesHeading({ current }: { current: keyof typeof WAYS }) {
  const ways = Object.entries(WAYS).map(([view, name]): Tab => [name, href(view), view === current]);
  return (
    <Heading title="Pages">
      <Tabs label="Ways to find a page" items={ways} />
    </Heading>
  );
}
