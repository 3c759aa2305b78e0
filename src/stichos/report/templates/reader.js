"use strict";
// Shows the texts and concordances that reader.py packs. Users' text goes only into text nodes.
const BEFORE = 150, PAGE = 1200, CONTEXT = 7; // words
const dialog = document.getElementById("reader");
const unpacked = new Map();

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function unpack(id, finish = content => content) {
  if (!unpacked.has(id)) {
    const letters = atob(document.getElementById(id).textContent), bytes = new Uint8Array(letters.length);
    for (let place = 0; place < bytes.length; place++) bytes[place] = letters.charCodeAt(place);
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    unpacked.set(id, new Response(stream).json().then(finish));
  }
  return unpacked.get(id);
}

const textNumbered = number => unpack(`text-${number}`, text => ({...text, words: text.words.split(" ")}));

// The index of the last of some rising numbers that is not above the place, or -1.
function holding(starts, place) {
  let low = 0, high = starts.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (starts[middle] <= place) low = middle + 1; else high = middle;
  }
  return low - 1;
}

function show(title, legend, back, content) {
  dialog.querySelector("h2").replaceChildren(element("bdi", {}, title));
  dialog.querySelector("header p").textContent = legend;
  Object.assign(dialog.querySelector(".back"), {hidden: !back, onclick: back});
  dialog.querySelector("article").replaceChildren(content);
  if (!dialog.open) dialog.showModal();
  dialog.querySelector("article").scrollTop = 0;
}

// A paragraph for each verse, cut wherever the shading changes or the marked passage begins or ends.
function verses(text, from, to, start, stop) {
  const paragraphs = [];
  for (let place = from, unit = -1; place < to;) {
    if (unit !== holding(text.starts, place)) {
      unit = holding(text.starts, place);
      paragraphs.push(element("p", {}, element("bdi", {className: "ref"}, text.refs[unit])));
    }
    const stretch = holding(text.edges, place);
    const cuts = [to, text.starts[unit + 1], text.edges[stretch + 1], start, stop];
    const end = Math.min(...cuts.filter(cut => cut > place));
    const words = element(start <= place && place < stop ? "mark" : "span", {}, text.words.slice(place, end).join(" ") + " ");
    if (text.colours[stretch]) {
      words.style.background = text.colours[stretch];
      words.title = text.notes[stretch];
      if (place === text.edges[stretch]) paragraphs.at(-1).append(element("bdi", {className: "note"}, words.title));
    }
    paragraphs.at(-1).append(words);
    place = end;
  }
  return paragraphs;
}

async function showText(number, start, stop, back) {
  const text = await textNumbered(number);
  let from = Math.max(0, start - BEFORE), to = Math.min(text.words.length, start + PAGE);
  const body = element("div", {className: "text", dir: text.dir});
  const earlier = element("button", {}, "Earlier"), later = element("button", {}, "Later");
  const draw = () => {
    body.replaceChildren(...verses(text, from, to, start, stop));
    earlier.hidden = from === 0;
    later.hidden = to === text.words.length;
  };
  earlier.onclick = () => {
    const view = dialog.querySelector("article"), below = view.scrollHeight - view.scrollTop;
    from = Math.max(0, from - PAGE);
    draw();
    view.scrollTop = view.scrollHeight - below;
  };
  later.onclick = () => {
    to = Math.min(text.words.length, to + PAGE);
    draw();
  };
  draw();
  show(text.title, text.legend, back, element("div", {}, earlier, body, later));
  const first = body.querySelector("mark"), view = dialog.querySelector("article");
  if (first) view.scrollTop = first.getBoundingClientRect().top - view.getBoundingClientRect().top - 80;
}

async function showConcordance(number, word, scrolled = 0) {
  const {total, hits} = (await unpack("concordances"))[number];
  const list = element("div", {}), view = dialog.querySelector("article");
  let table, last;
  for (const [owner, start, stop] of hits) {
    const text = await textNumbered(owner), words = (from, to) => text.words.slice(Math.max(0, from), to).join(" ");
    if (owner !== last) {
      table = element("table", {className: "concordance", dir: text.dir});
      list.append(element("h3", {}, element("bdi", {}, text.title)), table);
      last = owner;
    }
    const link = element("a", {href: "#reader"}, element("bdi", {}, text.refs[holding(text.starts, start)]));
    link.onclick = event => {
      const place = view.scrollTop;
      event.preventDefault();
      showText(owner, start, stop, () => showConcordance(number, word, place));
    };
    const cells = [link, words(start - CONTEXT, start) + " ", element("mark", {}, words(start, stop)), " " + words(stop, stop + CONTEXT)];
    table.append(element("tr", {}, ...cells.map(cell => element("td", {}, element("div", {}, element("span", {}, cell))))));
  }
  const count = `${total.toLocaleString("en")} occurrence${total === 1 ? "" : "s"}`;
  show(word, hits.length < total ? `${count}, of which ${hits.length} are shown, evenly spread.` : `${count}.`, null, list);
  view.scrollTop = scrolled;
}

document.addEventListener("click", event => {
  const link = event.target.closest("a[data-passage], a[data-concordance]");
  if (event.target === dialog || event.target.closest(".close")) dialog.close();
  if (!link) return;
  event.preventDefault();
  if (link.dataset.passage) showText(...link.dataset.passage.split(",").map(Number));
  else showConcordance(Number(link.dataset.concordance), link.textContent);
});
