<?xml version = "1.0" encoding = "iso-8859-1"?>
<OBJECTS mandatory="false">
<TUPLE type="League">
<ATOM mandatory="true" type="League">
<PATTERN><![CDATA[<h2 class\="[^"]*?">([^<]+?)(?=[\s]*?:)]]></PATTERN>
</ATOM>
<LIST type="Clubs">
<TUPLE type="Clubs">
<ATOM mandatory="false" type="Club">
<PATTERN><![CDATA[<li>[\s]*?<[bB]>([\x20-\x3b\x3d-\xff]+?)(?=[\s]*?</[bB]>)]]></PATTERN>
<PATTERN><![CDATA[<li>[\s]*?<em>([^<]+)]]></PATTERN>
</ATOM>
<ATOM mandatory="true" type="Founded">
<PATTERN><![CDATA[\([\s]*?([0-9]+)(?=[\s]*?\))]]></PATTERN>
</ATOM>
<LIST type="Colours">
<ATOM mandatory="false" type="Colours">
<PATTERN><![CDATA[;[\s]*?([a-z]+)(?=;|\n)]]></PATTERN>
</ATOM>
</LIST>
</TUPLE>
</LIST>
</TUPLE>
</OBJECTS>
