// A blocking script, because a module would run only after the page had flashed in the other theme.
if (localStorage.theme) document.documentElement.dataset.theme = localStorage.theme;
