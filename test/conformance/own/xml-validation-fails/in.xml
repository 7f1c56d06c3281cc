<!DOCTYPE r [<!ELEMENT r (v*)><!ELEMENT v (#PCDATA)><!ENTITY e "1">]>
<r><v/><w/></r>
