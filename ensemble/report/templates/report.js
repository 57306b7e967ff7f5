"use strict";
const PAGE_SIZE = 40;
const byId = (id) => document.getElementById(id);
const fold = (text) => text.toLowerCase().replaceAll("ё", "е");
let corpus, sets, opened, matches, shown;

function showPage() {
  const pages = [...document.querySelectorAll("section")];
  const current = pages.find((page) => "#" + page.dataset.page === location.hash) ?? pages[0];
  for (const page of pages) page.hidden = page !== current;
  for (const link of document.querySelectorAll("nav a")) {
    link.setAttribute("aria-current", link.hash === "#" + current.dataset.page);
  }
}

// Parsed on the first click, so that the page opens at once.
function loadCorpus() {
  corpus = JSON.parse(byId("corpus").textContent);
  sets = JSON.parse(byId("sets").textContent);
  corpus.starts = [];
  corpus.sentenceOf = [];
  corpus.lengths.forEach((length, sentence) => {
    corpus.starts.push(corpus.sentenceOf.length);
    for (let i = 0; i < length; i++) corpus.sentenceOf.push(sentence);
  });
  for (const system of corpus.systems) {
    for (const mode in system.wrong) system.wrong[mode] = new Set(system.wrong[mode]);
  }
}

const goldPos = (token) => corpus.tags[corpus.systems[0].tags[token]][0];
const genreOf = (token) => corpus.genres[corpus.sentenceOf[token]];
const isWrong = (system, token) => Boolean(system.wrong[opened.mode]?.has(token));

function wordsAround(token) {
  const sentence = corpus.sentenceOf[token];
  return corpus.words.slice(corpus.starts[sentence], corpus.starts[sentence] + corpus.lengths[sentence]);
}

function fillChoices(id, everything, values) {
  const options = [...new Set(values)].sort().map((value) => new Option(value, value));
  byId(id).replaceChildren(new Option(everything, ""), ...options);
}

function openExamples(button) {
  if (!corpus) loadCorpus();
  let token = 0;
  const tokens = sets[button.dataset.set].split(",").map((step) => (token += Number(step)));
  opened = { tokens, mode: button.closest("article").dataset.mode };
  byId("label").textContent = button.dataset.label;
  byId("search").value = "";
  fillChoices("genre", "every genre", tokens.map(genreOf));
  fillChoices("pos", "every part of speech", tokens.map(goldPos));
  fillChoices("wrong", "whoever is wrong", corpus.systems.slice(1).map((system) => system.name));
  filter();
  byId("examples").showModal();
  byId("examples").scrollTop = 0;
}

function filter() {
  const query = fold(byId("search").value.trim());
  const [genre, pos, wrong] = ["genre", "pos", "wrong"].map((id) => byId(id).value);
  const culprit = corpus.systems.find((system) => system.name === wrong);
  const lemmas = (token) => corpus.systems.map((system) => corpus.lemmas[system.lemmas[token]]);
  matches = opened.tokens.filter((token) =>
    (!genre || genreOf(token) === genre) &&
    (!pos || goldPos(token) === pos) &&
    (!culprit || isWrong(culprit, token)) &&
    (!query || fold([...wordsAround(token), ...lemmas(token)].join(" ")).includes(query)));
  byId("found").textContent = `${matches.length} of ${opened.tokens.length}`;
  byId("list").replaceChildren();
  shown = 0;
  showMore();
}

function element(name, ...children) {
  const node = document.createElement(name);
  node.append(...children); // strings go in as text, never as markup
  return node;
}

function answer(system, token, words) {
  if (opened.mode === "uas" || opened.mode === "las") {
    if (!system.arcs.length) return null;
    const [head, relation] = system.arcs[token].split(" ");
    return [head === "0" ? "root" : `← ${words[head - 1]} (${head})`, relation];
  }
  const [pos, features] = corpus.tags[system.tags[token]];
  return [corpus.lemmas[system.lemmas[token]] || "—", pos || "no answer", features];
}

function example(token) {
  const words = wordsAround(token);
  const at = token - corpus.starts[corpus.sentenceOf[token]];
  const text = element("p", words.slice(0, at).join(" "), " ", element("mark", words[at]), " ", words.slice(at + 1).join(" "));
  text.lang = "ru";
  const table = element("table");
  for (const system of corpus.systems) {
    const cells = answer(system, token, words);
    if (!cells) continue;
    const name = system.name + (isWrong(system, token) ? " ✗" : "");
    const row = element("tr", ...[name, ...cells].map((cell) => element("td", cell)));
    row.classList.toggle("wrong", isWrong(system, token));
    table.append(row);
  }
  return element("li", text, table);
}

function showMore() {
  byId("list").append(...matches.slice(shown, (shown += PAGE_SIZE)).map(example));
  byId("more").hidden = shown >= matches.length;
}

document.addEventListener("click", (event) => {
  if (event.target.matches(".count")) openExamples(event.target);
});
document.querySelector(".filters").addEventListener("input", filter);
byId("more").addEventListener("click", showMore);
addEventListener("hashchange", showPage);
showPage();
