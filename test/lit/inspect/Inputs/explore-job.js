const shown = () => document.querySelector("#dataflow h2 span").textContent;
say("first:", shown());
click(nodeOf("Load").querySelector(":scope > .toggle"));
choose("Load/Write");
chooseRow("loud");
say("then:", shown(), all("#dataflow svg").filter(drawing => drawing.getBoundingClientRect().width).length);
read("#lineage > ul");
