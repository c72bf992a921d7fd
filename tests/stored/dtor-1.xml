<?xml version="1.0" encoding="utf-8"?>
<DTOR version="1">
  <OBJECTS sourcehref="page">
    <TUPLE ipos="12" type="record">
      <ATOM ipos="12" type="link"><VALUE ipos="12" fpos="13">https://shop.example/b/1</VALUE></ATOM>
      <LIST ipos="26" type="offer" single="true">
        <TUPLE ipos="26" type="offer">
          <ATOM ipos="26" type="price"><VALUE ipos="26" fpos="38" kind="decimal">1299.50</VALUE></ATOM>
          <ATOM ipos="46" type="day"><VALUE ipos="46" fpos="56" kind="date">2024-03-05</VALUE></ATOM>
        </TUPLE>
      </LIST>
      <LIST ipos="64" type="stock">
        <ATOM ipos="64" type="stock"><VALUE ipos="64" fpos="65" kind="integer">7</VALUE></ATOM>
      </LIST>
    </TUPLE>
    <TUPLE ipos="81" type="record">
      <ATOM ipos="81" type="link"><VALUE ipos="81" fpos="82">https://shop.example/b/2</VALUE></ATOM>
      <LIST ipos="94" type="offer" single="true">
        <TUPLE ipos="94" type="offer">
          <ATOM type="price"><VALUE kind="json">null</VALUE></ATOM>
          <ATOM ipos="94" type="price_raw"><VALUE ipos="94" fpos="98">frei</VALUE></ATOM>
        </TUPLE>
      </LIST>
    </TUPLE>
  </OBJECTS>
</DTOR>
