<shop>
  <item id="1"/>
  <item id="2"><tag>a</tag><tag>b</tag><kind>tool</kind></item>
  <item id="3"><tag>c</tag></item>
</shop>
