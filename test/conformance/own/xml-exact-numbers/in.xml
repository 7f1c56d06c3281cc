<r xmlns:p="urn:p"><v><n>0.1</n></v><v><n>0.2</n></v><v><n>0.3</n><t ID="k" p:a="1">&lt;<![CDATA[<]]></t></v></r>
