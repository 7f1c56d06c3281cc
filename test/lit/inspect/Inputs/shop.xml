<shop xmlns="urn:shop" xmlns:x="urn:x">
  <order id="1" placed="2024-02-29">
    <line x:sku="007"><price>1.5</price><gift>true</gift><tag>a</tag><tag>b</tag></line>
    <line x:sku="12"><price> 20.25 </price><gift>false</gift><id>12345678901234567890</id></line>
  </order>
  <order id="2" placed="2024-03-01"><line x:sku="3"><price>4</price></line></order>
</shop>
