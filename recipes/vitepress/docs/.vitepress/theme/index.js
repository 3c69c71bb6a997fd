import { useRouter } from "vitepress";
import DefaultTheme from "vitepress/theme";
import { h } from "vue";

const Search = {
  setup() {
    const router = useRouter();
    const onInklingSelect = (event) => {
      if (event.detail.newTab) return;
      event.preventDefault();
      router.go(event.detail.url);
    };
    return () => h("inkling-search", { mode: "dialog", style: "flex: 1; margin: 0 24px", onInklingSelect });
  },
};

export default {
  extends: DefaultTheme,
  Layout: () => h(DefaultTheme.Layout, null, { "nav-bar-content-before": () => h(Search) }),
};
