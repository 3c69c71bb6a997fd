import "./inkling/widget.js";

const search = document.createElement("inkling-search");
search.setAttribute("mode", "dialog");
document.querySelector(".md-header__inner").append(search);
