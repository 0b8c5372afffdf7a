// Following `movenext explain --watch`. A page that is opened as a file may not read another, but it
// may run one. So the tool keeps a script beside the page, which calls `pageIsAt` with its version.

const POLL_DELAY = 400;
const RETRY_DELAY = 3000;

function followEdits({ version, errors }, hasView, beforeReload) {
  byId("errors").hidden = !errors;
  byId("errors-title").textContent = `The file does not compile.${hasView ? " Below is the last version that did." : ""}`;
  byId("errors-text").textContent = errors;

  window.pageIsAt = (latest) => {
    if (latest === version) return;
    beforeReload();
    location.reload();
  };
  const poll = () => {
    const script = html("script", { src: `${location.pathname}.version.js?${Date.now()}` });
    const finish = (words, delay) => () => {
      script.remove();
      byId("watching").textContent = words;
      setTimeout(poll, delay);
    };
    script.addEventListener("load", finish("follows your edits", POLL_DELAY));
    script.addEventListener("error", finish("is no longer watched", RETRY_DELAY));
    document.head.append(script);
  };
  poll();
}
