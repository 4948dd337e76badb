// Shows one step at a time. The address names the step, so a link can lead to it.
const play = document.querySelector(".play");
const steps = [...play.querySelectorAll("section")];
const list = play.querySelector("nav");
const links = [...list.querySelectorAll("a")];
const back = document.getElementById("back");
const next = document.getElementById("next");
let shown = 0;

function show(wanted) {
  shown = Math.max(0, Math.min(steps.length - 1, wanted));
  steps.forEach((step, index) => step.classList.toggle("shown", index === shown));
  links.forEach((link, index) => link.setAttribute("aria-current", index === shown ? "step" : "false"));
  back.disabled = shown === 0;
  next.disabled = shown === steps.length - 1;
  play.querySelector("output").textContent = `Step ${shown} of ${steps.length - 1}`;
  list.scrollTop = links[shown].offsetTop - list.clientHeight / 2;
}

function go(wanted) {
  show(wanted);
  history.replaceState(null, "", "#" + steps[shown].id);
  if (play.getBoundingClientRect().top < 0) play.scrollIntoView();
}

function showAddressed() {
  const named = steps.findIndex(step => "#" + step.id === location.hash);
  show(named < 0 ? Number(play.dataset.opening) : named);
}

back.onclick = () => go(shown - 1);
next.onclick = () => go(shown + 1);
links.forEach((link, index) => link.onclick = event => {
  event.preventDefault();
  go(index);
});
onkeydown = event => {
  const wanted = { ArrowLeft: shown - 1, ArrowRight: shown + 1, Home: 0, End: steps.length - 1 }[event.key];
  if (wanted === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  go(wanted);
};
onhashchange = showAddressed;
play.classList.add("stepping");
showAddressed();
