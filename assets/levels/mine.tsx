<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="mine" tilewidth="16" tileheight="16" tilecount="5" columns="5">
 <image source="mine_tiles.png" width="80" height="16"/>
 <tile id="0">
  <properties>
   <property name="material" type="int" value="1"/>
  </properties>
 </tile>
 <tile id="1">
  <properties>
   <property name="material" type="int" value="3"/>
  </properties>
 </tile>
 <tile id="2">
  <properties>
   <property name="material" type="int" value="4"/>
  </properties>
 </tile>
 <tile id="3">
  <properties>
   <property name="material" type="int" value="5"/>
  </properties>
 </tile>
 <tile id="4">
  <properties>
   <property name="material" type="int" value="6"/>
  </properties>
 </tile>
</tileset>
