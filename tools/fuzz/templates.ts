// How the grammar is written. In a template, `<name>` is a choice from the table of that name, and a line that holds
// only `...` is a nested block.
//
// Every template must terminate and keep values small, whichever other statements are deleted. So numbers are stored
// only as <bounded>, and what may be a str (`u`, `v`, `text`) never reaches `*`. Nothing depends on an address, which
// rules out comparing containers (they would compare NaNs by identity) and putting anything but ints in a set.

export const words = (text: string) => text.trim().split(/\s+/);
export const list = (text: string) => text.trim().split(/\s*(?:;;|\n)\s*/);
export const paragraphs = (text: string) => text.trim().split("\n\n");
