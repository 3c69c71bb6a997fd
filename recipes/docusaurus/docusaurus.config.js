const baseUrl = "/manual/";

export default {
  title: "Lantern",
  url: "https://example.com",
  baseUrl,
  scripts: [{ type: "module", src: `${baseUrl}inkling/widget.js` }],
  presets: [["classic", { docs: { routeBasePath: "/" }, blog: false }]],
  themeConfig: { navbar: { title: "Lantern" } },
};
