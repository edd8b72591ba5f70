const PIECE = 2 ** 20; // bytes; each waits for the kernel's answer to the one before

function render({ model, el }) {
  el.innerHTML = `<label class="tl-drop"><input type="file"><span></span><progress hidden></progress></label>`;
  const [zone, input, text, bar] = el.querySelectorAll("*");
  let current, answered;
  const rest = () => {
    text.innerHTML = "<b>Upload a photograph of the print</b>, or drop it here";
    bar.hidden = true;
  };
  const hear = (reply) => reply.transfer === current && answered(reply.more);

  async function send(file) {
    if (!file) return;
    const transfer = (current = Math.random());
    text.textContent = `Uploading ${file.name}`;
    bar.hidden = false;
    for (let offset = 0, more = true; more; offset += PIECE) {
      bar.value = offset / (file.size || 1);
      const piece = { transfer, name: file.name, size: file.size, offset };
      const content = await file
        .slice(offset, offset + PIECE)
        .arrayBuffer()
        .catch(() => void (piece.problem = "the browser cannot read it; is it a folder, or was it moved?"));
      if (transfer !== current) return;
      more = await new Promise((resolve) => {
        answered = resolve;
        model.send(piece, undefined, content ? [content] : []);
      });
    }
    rest();
  }

  input.accept = model.get("accept");
  input.onchange = () => {
    send(input.files[0]);
    input.value = ""; // so that the same file can be chosen again
  };
  zone.ondragover = zone.ondrop = zone.ondragleave = (event) => {
    event.preventDefault();
    event.stopPropagation();
    zone.classList.toggle("tl-over", event.type === "dragover");
    if (event.type === "drop") send(event.dataTransfer.files[0]);
  };
  model.on("msg:custom", hear);
  rest();
}

export default { render };
