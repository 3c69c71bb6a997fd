import { indexSite } from "inkling-search/node";

const base = "/manual/";

export default {
  title: "Lantern",
  base,
  head: [["script", { type: "module", src: `${base}inkling/widget.js` }]],
  async buildEnd({ outDir, cleanUrls }) {
    const { summary } = await indexSite({ site: outDir, linkStyle: cleanUrls ? "bare" : "slash" });
    console.log(summary);
  },
};
