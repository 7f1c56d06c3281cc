<?xml version="1.0" encoding="UTF-8"?>
<repositories>
  <repository>
    <id>Layers</id>
    <name>Layered</name>
    <is_default>true</is_default>
    <folders>
      <folder>patches</folder>
      <folder>library</folder>
    </folders>
  </repository>
  <repository>
    <id>KettleFileRepository</id>
    <name>Library</name>
    <base_directory>library</base_directory>
  </repository>
</repositories>
