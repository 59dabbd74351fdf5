// Streamlit names an upload by webkitRelativePath, which browsers leave empty for a folder that is dropped. Its drop
// zone does note each file's path, as relativePath, so let the one stand in for the other: the folders are the classes.

export default function () {
  if (window.droppedFoldersKeepPaths) return;
  window.droppedFoldersKeepPaths = true;
  const native = Object.getOwnPropertyDescriptor(File.prototype, "webkitRelativePath");
  Object.defineProperty(File.prototype, "webkitRelativePath", {
    get() {
      return native?.get.call(this) || (this.relativePath ?? "").replace(/^\.?\//, "");
    },
  });
}
