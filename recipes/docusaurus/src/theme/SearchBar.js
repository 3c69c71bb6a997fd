import { useHistory } from "@docusaurus/router";
import { useEffect } from "react";

export default function SearchBar() {
  const history = useHistory();
  useEffect(() => {
    const follow = (event) => {
      if (event.detail.newTab) return;
      event.preventDefault();
      const { pathname, hash } = new URL(event.detail.url);
      history.push(pathname + hash);
    };
    addEventListener("inkling-select", follow);
    return () => removeEventListener("inkling-select", follow);
  }, [history]);
  return <inkling-search mode="dialog" />;
}
