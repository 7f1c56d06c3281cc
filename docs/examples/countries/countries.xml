<?xml version="1.0" encoding="UTF-8"?>
<world>
  <country>
    <name>Switzerland</name>
    <language isofficial="T"><name>German</name><percentage>62.1</percentage></language>
    <language isofficial="T"><name>French</name><percentage>22.8</percentage></language>
    <language isofficial="F"><name>English</name><percentage>5.7</percentage></language>
    <population>8800000</population>
  </country>
  <country>
    <name>São Tomé &amp; Príncipe</name>
    <language isofficial="T"><name>Portuguese</name><percentage>98.4</percentage></language>
    <language isofficial="F"><name>Forro</name><percentage>36.2</percentage></language>
    <population>230000</population>
  </country>
</world>
