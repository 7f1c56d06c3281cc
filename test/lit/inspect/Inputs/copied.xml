<?xml version="1.0" encoding="UTF-8"?>
<transformation-steps>
  <steps>
    <step><name>Endless</name><type>RowGenerator</type><limit>9000000000000000</limit><fields><field><name>text</name><type>String</type><nullif>a&#9;語</nullif></field><field><name>none</name><type>Date</type></field></fields></step>
    <step><name>Write</name><type>TextFileOutput</type><separator>,</separator><file><name>${DIR}/written</name></file></step>
    <step><name>Number</name><type>Sequence</type><valuename>n</valuename><use_counter>Y</use_counter><start_at>9</start_at><increment_by>1</increment_by><max_value>999</max_value></step>
    <step><name>Delete</name><type>ProcessFiles</type><sourcefilenamefield>text</sourcefilenamefield><operation_type>delete</operation_type></step>
    <step><name>Later</name><type>Unknown</type></step>
  </steps>
  <order>
    <hop><from>Endless</from><to>Write</to><enabled>Y</enabled></hop>
    <hop><from>Write</from><to>Number</to><enabled>Y</enabled></hop>
    <hop><from>Number</from><to>Delete</to><enabled>Y</enabled></hop>
    <hop><from>Delete</from><to>Later</to><enabled>Y</enabled></hop>
  </order>
</transformation-steps>
