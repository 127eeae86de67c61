// What every page runs.
import { addCopyButtons, letKeysScroll } from "./code.js";
import { addSearch } from "./search/dialog.js";

addCopyButtons();
addSearch();
letKeysScroll();
for (const change of ["load", "resize", "toggle"]) window.addEventListener(change, letKeysScroll, true);
