<?xml version="1.0" encoding="UTF-8"?>
<plugin id="Heavy" classname="parcels.Heavy" description="Heavy parcels" tooltip="i18n:parcels:Heavy.Tooltip"
        category="i18n:org.pentaho.di.trans.step:BaseStep.Category.Flow">
  <libraries>
    <library name="heavy.cpp"/>
  </libraries>
  <localized_description>
    <description locale="de_DE">Schwere Pakete</description>
    <description locale="fr_FR">Colis lourds</description>
  </localized_description>
</plugin>
