say("hidden at first:", box("Call/Inner").width === 0);
click(nodeOf("Call").querySelector(":scope > .toggle"));
say("opens in place:", box("Call/Inner").width > 0 && box("Call").right < box("Write").left);

choose("Grid");
chooseRow("<i>spare");
read("#lineage p");

choose("Write");
read(".about, pre");
chooseRow("loud");
read("#lineage > ul");
say("traced:", all(".traced").map(node => steps.get(node.id).path), box("Call/Inner/Upper").width > 0);
say("operators:", all("#dataflow .chosen .title").map(title => title.textContent));

click(byId("s1").querySelector(".shape"));
read(".about b");
say("markup:", document.title, all("img, i, svg b").length);
